/* nedag.saveView: keeps choices such as the run settings with the project. */

nedag.saveView = (() => {
  let last = Promise.resolve();

  // One write at a time, so that the latest choice is the one that stays.
  return (project, view) => {
    const write = () => nedag.request("PATCH", `/projects/${project}`, { view });
    last = nedag.saving(last.then(write).catch((error) => nedag.toast(error.message)));
  };
})();
