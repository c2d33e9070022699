/* What Dash and its components put on the page, for the type checker. */

declare const dash_clientside: { set_props(id: string, props: object): void };
declare const React: {
  createElement(tag: string, props?: object, ...children: unknown[]): unknown;
  useState<T>(first: T): [T, (next: T) => void];
  useRef<T>(first: T): { current: T };
  useEffect(effect: () => void, when: unknown[]): void;
};

interface Window {
  nedag: object;
  dashAgGridComponentFunctions: object;
}

/* The page holds HTML elements alone, so no lookup needs a cast. */
type Found<Selector> = Selector extends keyof HTMLElementTagNameMap
  ? HTMLElementTagNameMap[Selector]
  : HTMLElement;
interface ParentNode {
  querySelector<Selector extends string>(selector: Selector): Found<Selector>;
  querySelectorAll<Selector extends string>(selector: Selector): NodeListOf<Found<Selector>>;
}
interface Element {
  closest<Selector extends string>(selector: Selector): Found<Selector>;
}
interface Document {
  readonly activeElement: HTMLElement;
}
interface WindowEventMap {
  "nedag-file": CustomEvent<File>;
}
declare const dash_component_api: {
  getLayout(id: string): { props: { data?: unknown; value?: unknown } } | undefined;
};
