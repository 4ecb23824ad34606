// Runs in the frame, which it fills with the page of `ioc -html`. It then joins that page to the
// editor, through the globals of ioc/report/page/main.js. The block keeps our names from theirs.
{
  const tell = message => parent.postMessage(message, "*");

  /** The `kernel`, and for each view the titles of the panes, that the user chose. */
  let choices, view, lastPlace;

  /** Beside the editor there is room for machine code alone, and the source would be shown twice. */
  const arrangePanes = () => {
    const picked = panes.filter(pane => choices[view]?.includes(pane.title));
    showPanes(picked.length ? picked : usualPanes(innerWidth, view === "listings"));
  };

  const setAppearance = ({ scheme, isAlone }) => {
    document.documentElement.style.colorScheme = scheme;
    view = isAlone ? "listings" : "both";
    $("#remarks").hidden = !isAlone;
    $("#resources").style.cssText = isAlone ? "" : "flex: 1; max-width: none; border: 0";
    arrangePanes();
  };

  const followCursor = (place, staysInKernel) => {
    if (place === chosen.place || (staysInKernel && place && kernelWith(place) !== chosen.kernel)) return;
    choose(lastPlace = place);
    choices.kernel = chosen.kernel?.name;
    tell({ choices });
  };

  const onMessage = ({ source, data: { appearance, place, staysInKernel, finds } }) => {
    if (source !== parent) return;
    if (appearance) setAppearance(appearance);
    if (place) followCursor(placeOf(place), staysInKernel);
    if (finds) finder.focus();
  };

  const tellChoices = ({ target }) => {
    if (target.matches("#toggles button")) choices[view] = shownPanes().map(pane => pane.title);
    choices.kernel = chosen.kernel?.name;
    const place = chosen.place !== lastPlace && chosen.place;
    lastPlace = chosen.place;
    tell({ choices, place: place && { file: place.file, line: place.line } });
  };

  const join = message => {
    ({ choices } = message);
    $("h1").hidden = $("#theme").hidden = true;
    if (kernels.has(choices.kernel)) goToKernel(kernels.get(choices.kernel));
    setAppearance(message.appearance);

    addEventListener("message", onMessage);
    addEventListener("resize", arrangePanes);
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
