// Saves each grade form, and keeps it equal to the store. The server has the only copy of every entry. A request says
// what the page showed before the edit, so that the server can refuse to overwrite an entry that was changed elsewhere.
// Each reply lists the entries that have changed. The messages are defined in web/commands.py and web/page_state.py.

const COMMENT_DEBOUNCE_MS = 300; // Points have no timer: a part of a number must not become a grade.
const RETRY_DELAY_MS = 2000;
const MAX_KEEPALIVE_BYTES = 30000; // A browser lets only a small request outlive its page.
const RUBRIC_FIELD = "rubric_item_ids";
const POINTS_FIELDS = ["points", RUBRIC_FIELD, "adjustment"]; // An edit of one can change the others.
const FIELDS = [...POINTS_FIELDS, "comment"];

const footer = document.querySelector("footer");
const undoButton = document.querySelector("#undo");
const otherTabs = new BroadcastChannel("grade-stored");
const tabId = readSession("tab-id") ?? writeSession("tab-id", crypto.randomUUID());
let entryCount = Number(footer.dataset.entryCount); // The length of the history that the forms reflect.
let undoableAction = ""; // A description of what Undo would revert.
let requestQueue = Promise.resolve(); // Requests are sent one at a time, in order.
let blockingRequestCount = 0; // Unanswered requests that change the store, other than those of a grade form.
let isOutdated = false; // The rubric or the grouping of responses has changed, so the page must be rendered again.
let isReloading = false;
let lastUnloadBody = "";

function readSession(key) {
  return JSON.parse(sessionStorage.getItem(key));
}

function writeSession(key, value) {
  sessionStorage.setItem(key, JSON.stringify(value));
  return value;
}

function takeSession(key) {
  const value = readSession(key);
  sessionStorage.removeItem(key);
  return value;
}

/** POST `body` as JSON, and return the parsed reply. On any failure, the reply has an `error`. */
async function postJson(url, body, { keepalive = false } = {}) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body), keepalive }).catch(() => null);
  if (!response) {
    const error = "`reglab mark` does not answer. If it has ended, start it again and type this there.";
    return { error, isNetworkError: true };
  }
  return response.json().catch(() => ({ error: `\`reglab mark\` answered with status ${response.status}. Reload the page.` }));
}

/** After the earlier requests, post the result of `buildBody` to `url`, and pass the reply to `handleReply`. */
function enqueueRequest(url, buildBody, handleReply) {
  const sendRequest = async () => {
    const cursor = { tab_id: tabId, entry_count: entryCount, seen_action_count: readSession("seen-action-count") };
    const reply = await postJson(url, { ...buildBody(), ...cursor });
    if (reply.state) applyPageState(reply.state);
    handleReply?.(reply);
    if (url !== "page-state") otherTabs.postMessage(null);
    renderFooter();
  };
  requestQueue = requestQueue.then(sendRequest).catch(reportError);
  return requestQueue;
}

function requestPageState() {
  return enqueueRequest("page-state", () => ({}));
}

/** Show the entries that have changed, whether by this page or elsewhere. */
function applyPageState(state) {
  if (readSession("seen-action-count") === null) writeSession("seen-action-count", state.action_count);
  entryCount = state.entry_count;
  undoableAction = state.undoable_action;
  if (responseForms.length && state.rubric_revision !== footer.dataset.rubricRevision) isOutdated = true;
  const changedForms = new Set();
  for (const [target, entry] of state.forms) {
    const form = findForm(target);
    if (!form) continue;
    form.storedEntries.set(JSON.stringify(target), entry);
    changedForms.add(form);
  }
  for (const form of changedForms) form.render();
  if (state.forms.length) {
    document.querySelector("iframe")?.contentWindow.location.reload(); // The feedback preview.
    document.dispatchEvent(new CustomEvent("grade-stored"));
  }
}

function showStatus(formElement, text, isFailure = false) {
  formElement.classList.toggle("failed", isFailure);
  formElement.querySelector(".status").textContent = text;
}

function showNotice(text) {
  document.querySelector("#notice").textContent = text;
}

function listLinkedFields(field) {
  return POINTS_FIELDS.includes(field) ? POINTS_FIELDS : [field];
}

/** The inputs of one grade entry, or of the entries of several identical responses. */
class GradeForm {
  constructor(element) {
    const { targets, entry, isOverridden, rubricMode } = JSON.parse(element.dataset.gradeForm);
    this.element = element;
    this.isOverridden = isOverridden;
    this.rubricMode = rubricMode;
    this.storedEntries = new Map(targets.map((target) => [JSON.stringify(target), entry])); // By target, as JSON.
    this.seenEntries = [{ ...entry }]; // What the user saw before the unsaved edits, which they may overwrite.
    this.dirtyFields = new Set(); // Edited, and not yet queued.
    this.pendingEdits = []; // Queued or sent, and not yet answered.
    this.failures = new Map(); // By field: { edit, reply }.
    this.draftEdits = []; // Sent from the focused field since it got the focus.
    this.hasSaved = false;
    this.debounceTimer = undefined;
    this.pointsInput = this.getInputs("points")[0];

    if (isOverridden) {
      for (const input of POINTS_FIELDS.flatMap((field) => this.getInputs(field))) input.disabled = true;
    }
    element.addEventListener("input", (event) => this.handleInput(event));
    element.addEventListener("focusout", (event) => this.handleFocusout(event));
    element.addEventListener("keydown", (event) => this.handleKeydown(event));
    this.render();
  }

  get targets() {
    return [...this.storedEntries.keys()].map((key) => JSON.parse(key));
  }

  /** The different entries among the targets. There are several if only some of a group were edited elsewhere. */
  get distinctEntries() {
    return [...new Map([...this.storedEntries.values()].map((entry) => [JSON.stringify(entry), entry])).values()];
  }

  get isSaving() {
    return this.pendingEdits.length > 0 || this.dirtyFields.has("comment");
  }

  get hasDraft() {
    return POINTS_FIELDS.some((field) => this.dirtyFields.has(field));
  }

  get gradedCount() {
    return [...this.storedEntries.values()].filter((entry) => this.isOverridden || entry.points).length;
  }

  get isGraded() {
    return this.gradedCount === this.storedEntries.size;
  }

  hasUnsavedEdit(field) {
    return this.dirtyFields.has(field) || this.failures.has(field) || this.pendingEdits.some((edit) => edit.field === field);
  }

  getInputs(field) {
    return [...this.element.querySelectorAll(`[name="${field}"]`)];
  }

  readField(field) {
    const inputs = this.getInputs(field);
    if (field === RUBRIC_FIELD) return inputs.filter((checkbox) => checkbox.checked).map((checkbox) => Number(checkbox.value));
    return inputs[0]?.value ?? "";
  }

  writeField(field, value) {
    for (const input of this.getInputs(field)) {
      if (field === RUBRIC_FIELD) {
        input.checked = value.includes(Number(input.value));
        continue;
      }
      // The server strips trailing white space and normalizes numbers, which must not disturb further typing.
      const isFocused = input === document.activeElement;
      const lastEdit = this.draftEdits.at(-1);
      const isOwnText = isFocused && lastEdit?.field === field && lastEdit.storedText === value;
      if (input.value === value || isOwnText) continue;
      input.value = value;
      if (isFocused && field !== "comment") input.select?.(); // A number that is typed next replaces this one.
    }
  }

  handleInput({ target, isComposing }) {
    if (isComposing && this.textBeforeShortcut !== undefined) {
      target.value = this.textBeforeShortcut; // An input method ignores `preventDefault` on the shortcut's key.
      return;
    }
    showNotice("");
    this.dirtyFields.add(target.name);
    this.failures.delete(target.name);
    clearTimeout(this.debounceTimer);
    if (target.matches("select, [type=checkbox]")) this.finishEditing();
    else if (target.name === "comment") this.debounceTimer = setTimeout(() => this.sendEdits(), COMMENT_DEBOUNCE_MS);
    this.renderAll();
  }

  /** If it is the window that lost the focus, the field is still the active element, and its edit may continue. */
  handleFocusout({ target }) {
    if (target === document.activeElement) this.sendEdits();
    else this.finishEditing();
  }

  /** Send the edits, and make any further typing a new action. */
  finishEditing() {
    this.sendEdits();
    if (!this.draftEdits.length) return;
    this.draftEdits = [];
    this.render();
  }

  /** Queue one request for each dirty field. */
  sendEdits() {
    clearTimeout(this.debounceTimer);
    if (!this.dirtyFields.size) return;
    for (const field of this.dirtyFields) {
      const draftIds = this.draftEdits.filter((draft) => draft.field === field).map((draft) => draft.id);
      const edit = { id: crypto.randomUUID(), field, value: this.readField(field), draftIds };
      this.draftEdits.push(edit);
      this.enqueueEdit(edit);
    }
    this.dirtyFields.clear();
    this.renderAll();
  }

  enqueueEdit(edit) {
    this.failures.delete(edit.field);
    this.pendingEdits.push(edit);
    enqueueRequest("edit-grade", () => this.buildRequest(edit), (reply) => this.handleReply(edit, reply));
  }

  buildRequest(edit) {
    return {
      tab_id: tabId,
      edit_id: edit.id,
      targets: this.targets,
      field: edit.field,
      entry: { [edit.field]: edit.value },
      seen: this.seenEntries,
      rubric_mode: this.rubricMode,
      pending_edit_ids: this.pendingEdits.map((other) => other.id),
      draft_edit_ids: edit.draftIds,
    };
  }

  /** Return the request of each edit that the server may not have received, oldest first. */
  listUnconfirmedRequests() {
    const lostEdits = [...this.failures.values()].filter(({ reply }) => reply.isNetworkError).map(({ edit }) => edit);
    return [...lostEdits, ...this.pendingEdits].map((edit) => this.buildRequest(edit));
  }

  handleReply(edit, reply) {
    this.pendingEdits.splice(this.pendingEdits.indexOf(edit), 1);
    if (!reply.error) {
      this.acceptEdit(edit, reply);
    } else if (!this.hasUnsavedEdit(edit.field)) {
      this.failures.set(edit.field, { edit, reply });
      const retryEdit = () => this.failures.get(edit.field)?.edit === edit && this.enqueueEdit(edit);
      if (reply.isNetworkError) setTimeout(retryEdit, RETRY_DELAY_MS);
    }
    // The server has reverted the drafts of a refused value, so the next attempt starts from what is stored.
    if (reply.state && reply.error && !reply.is_conflict && edit.draftIds.length) {
      this.markAsSeen(listLinkedFields(edit.field), this.distinctEntries[0]);
    }
    this.render();
  }

  acceptEdit(edit, { entry, skipped_targets: skippedTargets }) {
    const fields = listLinkedFields(edit.field);
    this.hasSaved = true;
    edit.storedText = entry[edit.field];
    this.markAsSeen(fields, entry);
    for (const field of fields) this.failures.delete(field); // New points supersede those that were refused.
    if (!skippedTargets.length) return;
    for (const target of skippedTargets) this.storedEntries.delete(JSON.stringify(target));
    this.element.querySelector(".response-count").textContent =
      `${this.storedEntries.size} of these answers. The rest were replaced or overridden: reload to see them`;
  }

  discardFailures() {
    this.failures.clear();
    this.renderAll();
  }

  markAsSeen(fields, entry) {
    for (const seenEntry of this.seenEntries) {
      for (const field of fields) seenEntry[field] = entry[field];
    }
  }

  renderAll() {
    this.render();
    renderFooter();
  }

  /** Show the stored value in each field that has no unsaved edit, and show the status. */
  render() {
    const entries = this.distinctEntries;
    this.isSplit = entries.length > 1; // One form cannot show that, so `reloadIfOutdated` gives each entry its own.
    for (const field of this.isSplit ? [] : FIELDS) {
      if (!this.hasUnsavedEdit(field)) this.writeField(field, entries[0][field]);
      if (!listLinkedFields(field).some((other) => this.hasUnsavedEdit(other))) this.markAsSeen([field], entries[0]);
    }
    this.element.classList.toggle("graded", this.isGraded);
    this.element.classList.toggle("draft", this.hasDraft);
    if (this.failures.size) this.renderFailure(entries);
    else if (this.hasDraft) showStatus(this.element, "Press Enter to store this.");
    else showStatus(this.element, this.isSaving ? "Storing…" : this.hasSaved ? "Stored" : "");
  }

  renderFailure(entries) {
    const [[field, { reply }]] = this.failures; // Only the first is shown.
    if (!reply.is_conflict) {
      const storedPoints = reply.state && field !== "comment" && entries[0].points;
      showStatus(this.element, `Not stored. ${reply.error}${storedPoints ? ` It stays ${storedPoints}.` : ""}`, true);
      return;
    }
    const descriptions = entries.map((entry) => `“${[entry.points, entry.comment].filter(Boolean).join(": ") || "empty"}”`);
    const subject = this.isSplit ? "These answers now differ:" : "It is now";
    showStatus(this.element, `Not stored. ${reply.error} ${subject} ${descriptions.join(", ")}.`, true);
    this.addConflictButton("Keep that", field, entries, () => {});
    this.addConflictButton("Store mine", field, entries, () => this.dirtyFields.add(field));
  }

  /** Add a button that acknowledges `entries`, and then calls `resolveField` to decide `field`. */
  addConflictButton(label, field, entries, resolveField) {
    const button = document.createElement("button");
    button.textContent = label;
    // If the field lost the focus, the status would be rendered again, and this button replaced before its click.
    button.addEventListener("mousedown", (event) => event.preventDefault());
    button.addEventListener("click", () => {
      this.seenEntries = entries.map((entry) => ({ ...entry }));
      this.failures.delete(field);
      resolveField();
      this.finishEditing();
      this.renderAll();
    });
    this.element.querySelector(".status").append(button);
  }

  /** Return the checkbox that `event` toggles: by Alt and a digit, or by its letter unless text is being typed. */
  findShortcutCheckbox(event) {
    const checkboxes = this.getInputs(RUBRIC_FIELD);
    if (event.ctrlKey || event.metaKey) return undefined;
    if (event.altKey) return checkboxes[/^Digit([1-9])$/.exec(event.code)?.[1] - 1];
    const isIdleInput = event.target === this.pointsInput && !this.dirtyFields.has("points");
    if (!isIdleInput && event.target.name !== RUBRIC_FIELD) return undefined;
    // In a layout without Latin letters, such as Korean, the key's position decides.
    const letter = /^[ -~]$/.test(event.key) ? event.key : /^Key([A-Z])$/.exec(event.code)?.[1];
    return checkboxes.find((checkbox) => checkbox.dataset.key === letter?.toLowerCase());
  }

  handleKeydown(event) {
    const checkbox = this.findShortcutCheckbox(event);
    const isEnterInInput = event.key === "Enter" && !event.shiftKey && !event.isComposing && event.target.name;
    const isResponse = responseForms.includes(this);
    this.textBeforeShortcut = checkbox && event.target === this.pointsInput ? event.target.value : undefined;
    if (checkbox) {
      event.preventDefault();
      if (!event.repeat) checkbox.click();
    } else if (isEnterInInput && (isResponse || event.target.matches("input"))) {
      event.preventDefault();
      this.finishEditing();
      if (isResponse) this.focusNextResponse();
    }
  }

  /** Focus the next ungraded response, wrapping around, or the Finish link if there is none. */
  focusNextResponse() {
    const index = responseForms.indexOf(this);
    const candidates = [...responseForms.slice(index + 1), ...responseForms.slice(0, index)];
    const nextForm = candidates.find((form) => !form.isGraded && !form.isSaving);
    if (nextForm) nextForm.focusPoints();
    else document.querySelector(".finish").focus();
  }

  focusPoints() {
    this.pointsInput?.focus({ preventScroll: true });
    this.pointsInput?.select?.();
    this.element.scrollIntoView({ block: "center" });
  }
}

const gradeForms = [...document.querySelectorAll("[data-grade-form]")].map((element) => new GradeForm(element));
const responseForms = gradeForms.filter((form) => form.element.matches("article")); // Only on the answers page.
const formsByTarget = new Map(gradeForms.flatMap((form) => [...form.storedEntries.keys()].map((key) => [key, form])));
const actionForms = [...document.querySelectorAll("[data-endpoint]")];

function findForm(target) {
  const key = JSON.stringify(target);
  const form = formsByTarget.get(key);
  return form?.storedEntries.has(key) ? form : undefined;
}

function hasUnsentEdits() {
  return gradeForms.some((form) => form.isSaving || form.hasDraft);
}

function renderFooter() {
  const gradedCount = responseForms.reduce((count, form) => count + form.gradedCount, 0);
  const totalCount = responseForms.reduce((count, form) => count + form.storedEntries.size, 0);
  Object.assign(footer.querySelector("progress"), { max: totalCount || 1, value: gradedCount, hidden: !totalCount });
  document.querySelector("#graded-count").textContent = totalCount ? `${gradedCount} of ${totalCount} graded` : "";

  reloadIfOutdated();
  const failedCount = gradeForms.filter((form) => form.failures.size).length;
  const saveStatus = document.querySelector("#save-status");
  saveStatus.classList.toggle("failed", failedCount > 0);
  if (isReloading || blockingRequestCount || gradeForms.some((form) => form.isSaving)) saveStatus.textContent = "Storing…";
  else if (failedCount) saveStatus.textContent = `${failedCount} not stored`;
  else saveStatus.textContent = hasUnsentEdits() ? "Not stored yet" : "All stored";
  undoButton.disabled = !undoableAction && !hasUnsentEdits() && !failedCount;
  undoButton.title = undoableAction && `Undo ${undoableAction}`;
}

/** Render an outdated page again, as soon as that interrupts no edit. */
function reloadIfOutdated() {
  if (isReloading || !(isOutdated || gradeForms.some((form) => form.isSplit))) return;
  const isTypingComment = document.hasFocus() && document.activeElement.matches("article textarea");
  const hasFailures = gradeForms.some((form) => form.failures.size);
  if (!(blockingRequestCount || hasUnsentEdits() || hasFailures || isTypingComment)) reloadPage();
}

/** Reload the page, keeping the focused response, the notice, and the unsaved text of the rubric's forms. */
function reloadPage() {
  isReloading = true;
  const focusedForm = gradeForms.find((form) => form.element.contains(document.activeElement));
  const focusedActionForm = actionForms.find((element) => element.contains(document.activeElement));
  writeSession("view", {
    target: focusedForm?.targets[0],
    scrollY,
    actionRequest: focusedActionForm?.dataset.request,
    notice: document.querySelector("#notice").textContent,
    drafts: actionForms.filter((element) => !element.dataset.isSaved).map((element) => [element.dataset.request, readInputs(element)]),
  });
  location.reload();
}

/** Restore what `reloadPage` kept. Otherwise open at the first ungraded response. */
function restoreView() {
  const view = takeSession("view");
  if (!view) {
    responseForms.find((form) => !form.isGraded)?.focusPoints();
    return;
  }
  showNotice(view.notice);
  scrollTo(0, view.scrollY);
  // The request names what the form showed, so the draft of an item that has changed matches no form.
  const drafts = new Map(view.drafts);
  for (const element of actionForms) {
    for (const input of listTextInputs(element)) input.value = drafts.get(element.dataset.request)?.[input.name] ?? input.value;
    if (element.dataset.request === view.actionRequest) listTextInputs(element)[0]?.focus();
  }
  if (view.target) findForm(view.target)?.focusPoints();
}

function queueAllEdits() {
  for (const form of gradeForms) form.finishEditing();
}

/** Send every edit, and then the request for `url`. Until its reply, the page counts as unsaved. */
function enqueueBlockingRequest(url, body, handleReply) {
  queueAllEdits();
  blockingRequestCount += 1;
  renderFooter();
  enqueueRequest(url, () => body, (reply) => {
    blockingRequestCount -= 1;
    handleReply(reply);
  });
}

/** Discard any refused text, since that is what the user last did. If there is none, revert the last stored action. */
async function undoLastAction() {
  queueAllEdits();
  if (hasUnsentEdits()) await requestQueue;
  const refusedForms = gradeForms.filter((form) => [...form.failures.values()].some(({ reply }) => !reply.isNetworkError));
  if (refusedForms.length) {
    for (const form of refusedForms) form.discardFailures();
    showNotice("Discarded what was not stored.");
    return;
  }
  enqueueBlockingRequest("undo", {}, (reply) => {
    showNotice(reply.error ?? reply.message);
    if (reply.target) findForm(reply.target)?.focusPoints();
  });
}

function listTextInputs(element) {
  return [...element.querySelectorAll("input, textarea")];
}

function readInputs(element) {
  return Object.fromEntries([...element.querySelectorAll("[name]")].map((input) => [input.name, input.value]));
}

/**
 * Set up a form that edits a rubric or a student. It posts `data-request` and its inputs to `data-endpoint`.
 * Such an edit changes many entries, so the page is then reloaded, or replaced by `data-next-url`.
 */
function initializeActionForm(element) {
  const { endpoint, nextUrl } = element.dataset;
  const requestFields = JSON.parse(element.dataset.request);
  const select = element.querySelector("select");
  let isSubmitted = false; // This makes a double click one request.

  function submitForm(remove) {
    if (isSubmitted) return;
    isSubmitted = true;
    const body = { ...requestFields, ...readInputs(element), remove, edit_id: crypto.randomUUID() };
    enqueueBlockingRequest(endpoint, body, (reply) => {
      if (reply.error) {
        isSubmitted = false;
        if (select) select.value = requestFields[select.name];
        showStatus(element, reply.error, true);
        return;
      }
      element.dataset.isSaved = "true";
      showNotice("");
      if (nextUrl) location.assign(nextUrl);
      else reloadPage();
    });
  }

  listTextInputs(element).forEach((input, index) => (input.value = requestFields.seen?.[index] ?? ""));
  if (select) select.value = requestFields[select.name];
  select?.addEventListener("change", () => submitForm(false));
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input, textarea")) return;
    event.preventDefault();
    element.querySelector("button").click();
  });
  element.addEventListener("click", (event) => {
    const { action } = event.target.dataset;
    const remove = action === "remove";
    if (!action || isSubmitted || (remove && !confirm("Remove this item from every answer that has it?"))) return;
    submitForm(remove);
  });
}

async function loadFigures(container) {
  const response = await fetch(container.dataset.figuresUrl).catch(() => null);
  // This is safe: the reply is figures.html, and the server has validated the bytes of each image in it.
  if (response?.ok) container.innerHTML = await response.text();
}

/** Load the figures of each response shortly before it is scrolled into view. */
function loadFiguresLazily() {
  const observer = new IntersectionObserver(
    (intersections) => {
      for (const { target } of intersections.filter((intersection) => intersection.isIntersecting)) {
        observer.unobserve(target);
        loadFigures(target.querySelector("[data-figures-url]"));
      }
    },
    { rootMargin: "600px" },
  );
  for (const container of document.querySelectorAll("[data-figures-url]")) observer.observe(container.closest("article"));
}

/** Delay a click on a link until the edits are saved, so that the next page shows them. */
async function handleLinkClick(event) {
  const link = event.target.closest("a:not([download])");
  if (!link || event.ctrlKey || event.metaKey || !hasUnsentEdits()) return;
  event.preventDefault();
  queueAllEdits();
  await requestQueue;
  location.assign(link.href);
}

/**
 * Send all unconfirmed edits in one request that outlives the page. Return false if they are too large for that.
 * The tab's next page sends them again, since it may be rendered before they arrive. None is applied twice.
 */
function flushBeforeUnload() {
  for (const form of gradeForms) form.sendEdits();
  const requests = gradeForms.flatMap((form) => form.listUnconfirmedRequests());
  const body = JSON.stringify(writeSession("unconfirmed-requests", requests));
  const isSmall = new Blob([body]).size < MAX_KEEPALIVE_BYTES;
  if (requests.length && body !== lastUnloadBody) postJson("edit-grades", requests, { keepalive: isSmall });
  lastUnloadBody = body;
  return isSmall;
}

/** Ask for confirmation if leaving the page would lose an edit. */
function handleBeforeUnload(event) {
  const isFlushed = flushBeforeUnload();
  if (isFlushed && !gradeForms.some((form) => form.failures.size)) return;
  event.preventDefault();
  isOutdated ||= isReloading; // If the user stays, the reload is repeated once it would lose nothing.
  isReloading = false;
}

/** Repeat the unconfirmed requests of the tab's previous page, and then fetch what has changed. */
function synchronizeOnLoad() {
  const requests = takeSession("unconfirmed-requests");
  blockingRequestCount += 1;
  if (requests?.length) requestQueue = postJson("edit-grades", requests).then(() => otherTabs.postMessage(null));
  enqueueRequest("page-state", () => ({}), () => (blockingRequestCount -= 1));
}

actionForms.forEach(initializeActionForm);
loadFiguresLazily();
undoButton.addEventListener("click", undoLastAction);
otherTabs.addEventListener("message", requestPageState);
document.addEventListener("click", handleLinkClick);
document.addEventListener("focusout", () => setTimeout(renderFooter)); // A deferred reload may now be possible.
addEventListener("focus", requestPageState);
addEventListener("beforeunload", handleBeforeUnload);
addEventListener("pagehide", flushBeforeUnload);
addEventListener("pageshow", (event) => event.persisted && location.reload()); // From the back/forward cache.
if (responseForms.length) history.scrollRestoration = "manual"; // `restoreView` decides the position.
synchronizeOnLoad();
restoreView();
renderFooter();
