// A button with `data-confirmation` acts only if the user accepts that text. The listener is in the capture phase, so
// it runs before that of the button's form.

document.addEventListener(
  "click",
  (event) => {
    const question = event.target.closest("[data-confirmation]")?.dataset.confirmation;
    if (question && !confirm(question)) event.stopPropagation();
  },
  { capture: true },
);
