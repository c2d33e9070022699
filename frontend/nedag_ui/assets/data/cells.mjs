/* The cells of the list of columns, as React components for AG Grid. */

import { toast } from "../shell/dom.mjs";
import { changeReading, openDataDialog } from "./reading.mjs";

const e = (tag, props, ...children) => React.createElement(tag, props, ...children);

/** A control shows the user's choice at once, and the server's word when that comes. */
function useChoice(known, name, read) {
  const [shown, show] = React.useState(known?.chosen);
  const unanswered = React.useRef(0);
  React.useEffect(() => void (unanswered.current || show(known?.chosen)), [known]);
  async function choose(value, patch) {
    show(value);
    unanswered.current += 1;
    const column = (await changeReading(patch))?.columns.find((each) => each.name === name);
    unanswered.current -= 1;
    if (unanswered.current) return;
    show(column ? read(column) : known.chosen);
    if (column && read(column) !== value && column.reason)
      toast(`${name} stays out: ${column.reason}`, "info");
  }
  return [shown, choose];
}

function UseCell({ value, data: { name } }) {
  const [checked, choose] = useChoice(value, name, (column) => column.used);
  const onChange = ({ target }) => choose(target.checked, { use: { [name]: target.checked } });
  return e("input", { type: "checkbox", checked, onChange, "aria-label": `Use ${name}` });
}

function ChoiceCell({ value, data: { name }, colDef }) {
  const read = (column) => (value.key === "kinds" ? column.kind : (column.transform ?? "none"));
  const [chosen, choose] = useChoice(value, name, read);
  if (!value) return null;
  const unordered =
    value.key === "kinds" ? { levels: { [name]: null }, transforms: { [name]: null } } : {};
  const onChange = ({ target }) =>
    choose(target.value, { ...unordered, [value.key]: { [name]: target.value } });
  const options = Object.entries(value.options).map(([key, label]) =>
    e("option", { key, value: key }, label),
  );
  return e(
    "select",
    {
      className: "input",
      value: chosen,
      onChange,
      "aria-label": `${colDef.headerName} of ${name}`,
    },
    options,
  );
}

function BarsCell({ value: { counts, levels }, data: { name } }) {
  if (!counts.length) return null;
  const most = Math.max(...counts, 1);
  const bar = (count, x) => {
    const height = count && Math.max(0.05, count / most);
    return e("rect", { key: x, x, y: 1 - height, width: levels ? 0.75 : 0.88, height });
  };
  const viewBox = `0 0 ${Math.max(counts.length, levels ? 6 : 1)} 1`;
  return e(
    "svg",
    {
      className: "bars",
      viewBox,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `Histogram of ${name}`,
    },
    counts.map(bar),
  );
}

const AboutCell = ({ value }) => e("span", { className: "about muted", title: value }, value);

function MissingCell({ value, data: { rows } }) {
  if (!value) return e("span", { className: "muted" }, "0");
  const share = (100 * value) / Math.max(rows, value);
  return `${value.toLocaleString("en")} (${share < 1 ? "<1" : Math.round(share)}%)`;
}

function MoreCell({ data: { name } }) {
  const title = "Label, unit, levels, missing codes and more";
  const onClick = () => openDataDialog({ dialog: "column", column: name });
  const icon = e("span", {
    className: "icon",
    style: { "--icon": "url(/assets/icons/ellipsis.svg)" },
  });
  return e(
    "button",
    {
      type: "button",
      className: "icon-button",
      title,
      onClick,
      "aria-label": `More about ${name}`,
    },
    icon,
  );
}

window.dashAgGridComponentFunctions ??= {};
Object.assign(window.dashAgGridComponentFunctions, {
  UseCell,
  ChoiceCell,
  BarsCell,
  AboutCell,
  MissingCell,
  MoreCell,
});
