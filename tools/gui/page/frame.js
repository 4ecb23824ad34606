// Runs in the frame, which it fills with the page of `ioc -html`. It then joins that page to the
// editor, through the globals of ioc/report/page/main.js. The block keeps our names from theirs.
{
  const tell = message => parent.postMessage(message, "*");
  const toggles = () => [...document.querySelectorAll("#toggles button")];
  const paneStates = () => Object.fromEntries(panes.map(pane => [pane.title, !pane.root.hidden]));

  /** For each view, which panes it shows: at first, and by the user's choice. */
  const usual = {};
  let choices, view, lastPlace;

  /** Beside the editor there is room for machine code alone, and the source would be shown twice. */
  const findUsualPanes = () => {
    const code = panes.filter(pane => pane.root.matches(".machine:not([hidden])"));
    usual.listings = paneStates();
    usual.both = Object.fromEntries((code.length ? code : [panes[1]]).map(pane => [pane.title, true]));
  };

  const setAppearance = ({ scheme, isAlone }) => {
    document.documentElement.style.colorScheme = scheme;
    view = isAlone ? "listings" : "both";
    const wanted = { ...usual[view], ...choices[view] };
    panes.forEach((pane, i) => { if (pane.root.hidden === Boolean(wanted[pane.title])) toggles()[i].click(); });
    $("#remarks").hidden = !isAlone;
    $("#resources").style.cssText = isAlone ? "" : "flex: 1; max-width: none; border: 0";
    choose(chosen.place);
  };

  const onMessage = ({ source, data: { appearance, place } }) => {
    if (source !== parent) return;
    if (appearance) setAppearance(appearance);
    if (place && placeOf(place) !== chosen.place) choose(lastPlace = placeOf(place));
  };

  const tellChoices = ({ isTrusted, target }) => {
    if (!isTrusted) return;
    if (toggles().includes(target)) choices[view] = paneStates();
    choices.kernel = chosen.kernel?.name;
    const place = chosen.place !== lastPlace && chosen.place;
    lastPlace = chosen.place;
    tell({ choices, place: place && { file: place.file, line: place.line } });
  };

  const join = message => {
    ({ choices } = message);
    findUsualPanes();
    $("h1").hidden = $("#theme").hidden = true;
    if (kernels.has(choices.kernel)) goToKernel(kernels.get(choices.kernel));
    setAppearance(message.appearance);

    addEventListener("message", onMessage);
    for (const type of ["click", "keyup", "change"]) addEventListener(type, tellChoices);
    addEventListener("keydown", event => {
      if (!message.shortcuts.includes(keyName(event))) return;
      event.preventDefault();
      tell({ key: keyName(event) });
    });
    tell({ names: [...files.keys()] });
  };

  onmessage = async ({ source, data }) => {
    if (source !== parent) return;
    const html = await data.html.text();
    document.open(); // which forgets all listeners
    addEventListener("load", () => join(data));
    document.write(html);
    document.close();
  };
  tell({ isEmpty: true });
}
