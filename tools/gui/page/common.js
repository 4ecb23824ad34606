// What every part of the page uses. The scripts are served as one, in the order of assets.c.

/** `tone` is a class that gives the colour. */
function say(text, tone = "") {
  Object.assign($("#status"), { textContent: text, className: tone });
}

/** Returns a handler that shows why `action` failed. */
const reporting = action => async (...args) => {
  try {
    await action(...args);
  } catch (error) {
    say(error.message, "error");
  }
};

/** Resolves to one of `answers`, or to "" if the user cancels. */
function ask(question, ...answers) {
  const dialog = $("#question");
  $("#question-text").textContent = question;
  $("#question form").replaceChildren(...answers.map(value => element("button", { value }, value)),
                                      element("button", { value: "", autofocus: true }, "Cancel"));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise(resolve => { dialog.onclose = () => resolve(dialog.returnValue); });
}

/** The address is relative, and so has the token. A failure's error has the `response`, if any. */
async function call(method, route, query = {}, details = {}) {
  const response = await fetch(`${route}?${new URLSearchParams(query)}`, { method, ...details }).catch(() => {
    throw new Error("ioc-gui does not answer. To keep your text, choose Download, then Source.");
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { response });
  return response;
}

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Lets one of the buttons in `group` be pressed at a time. Returns a function that presses one. */
function oneOf(group, onChoice) {
  const buttons = group.querySelectorAll("button");
  const press = value => {
    for (const button of buttons) button.ariaPressed = button.value === value;
    onChoice(value);
  };
  for (const button of buttons) button.onclick = () => press(button.value);
  return press;
}
