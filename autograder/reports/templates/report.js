// Searches and sorts the student table of report.html and term.html.

// Only the first rows are laid out, so that a table of thousands still sorts at once.
const INITIAL_ROW_COUNT = 300;
// These are status words even in a class in which no row has them.
const COMMON_STATUS_WORDS = ["graded", "ungraded", "unmarked", "late", "held", "missing", "excused", "review"];
const table = document.querySelector("#students table");
const headings = [...table.tHead.rows[0].cells];
const search = document.querySelector("#students input");
const showAllButton = document.querySelector("#all");
const collator = new Intl.Collator(undefined, { numeric: true });
// Removes accents. NFKD also splits a Korean syllable into its letters, which NFC joins again.
const normalizeText = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").normalize("NFC").toLowerCase();
const splitWords = (text) => text.split(/[^\p{L}\p{N}]+/u);
const getColumnTitle = (heading) => heading.textContent.trim();
const rows = [...table.tBodies[0].rows].map((element) => {
  const cells = [...element.cells].map((cell) => cell.textContent.trim());
  const labels = cells.filter((_, index) => !element.cells[index].matches(".n, .status"));
  const text = normalizeText([...labels, element.dataset.ids].join(" "));
  const statuses = element.dataset.status.split(" ");
  return { element, cells, text, statuses, statusWords: [...statuses, ...statuses.flatMap(splitWords)] };
});
const allStatuses = new Set([...COMMON_STATUS_WORDS, ...rows.flatMap((row) => row.statuses)]);
// The history entry keeps this, so Back and a reload restore it.
const state = { query: "", sortColumn: "", sortOrder: "ascending", showsAllRows: false, ...history.state };
let sortedRows = rows;

// A status matches only the beginning of a word, so "late" does not find Slater. Other text matches anywhere.
function matchesWord(row, word) {
  if (row.statusWords.some((status) => status.startsWith(word))) return true;
  return allStatuses.has(word) ? splitWords(row.text).some((part) => part.startsWith(word)) : row.text.includes(word);
}

function renderRows() {
  const words = normalizeText(state.query).split(/\s+/);
  const matches = sortedRows.filter((row) => words.every((word) => matchesWord(row, word)));
  const limit = state.showsAllRows ? Infinity : INITIAL_ROW_COUNT;
  table.tBodies[0].replaceChildren(...matches.slice(0, limit).map((row) => row.element));
  const suffix = matches.length > limit ? `; the first ${limit} are shown` : "";
  document.querySelector("#count").textContent = `${matches.length} of ${rows.length}${suffix}`;
  showAllButton.hidden = matches.length <= limit;
}

function sortRows() {
  for (const heading of headings) heading.removeAttribute("aria-sort");
  const heading = headings.find((candidate) => getColumnTitle(candidate) === state.sortColumn);
  if (!heading) return;
  heading.setAttribute("aria-sort", state.sortOrder);
  const sign = state.sortOrder === "ascending" ? 1 : -1;
  const numeric = heading.classList.contains("n");
  const compare = numeric ? (a, b) => parseFloat(a) - parseFloat(b) : collator.compare;
  const isEmpty = (text) => (numeric ? Number.isNaN(parseFloat(text)) : !text);
  sortedRows = [...rows].sort((first, second) => {
    const [a, b] = [first.cells[heading.cellIndex], second.cells[heading.cellIndex]];
    return isEmpty(a) || isEmpty(b) ? isEmpty(a) - isEmpty(b) : sign * compare(a, b);
  });
}

function saveState() {
  history.replaceState(state, "");
}

for (const heading of headings) {
  heading.addEventListener("click", () => {
    state.sortOrder = heading.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending";
    state.sortColumn = getColumnTitle(heading);
    sortRows();
    renderRows();
    saveState();
  });
}
search.addEventListener("input", () => {
  state.query = search.value;
  renderRows();
  saveState();
});
showAllButton.addEventListener("click", () => {
  state.showsAllRows = true;
  renderRows();
  saveState();
});
// A link to a section of this page makes a history entry without a state.
addEventListener("hashchange", saveState);
search.value = state.query;
sortRows();
renderRows();
