// Keeps totals, statuses and counts current. After each stored edit, and when the user returns to the tab, every
// element with `data-live` gets the content that the server now renders for its id. Such an element has no inputs.

{
  const REFRESH_DELAY_MS = 250; // A burst of edits costs one request.
  // On a page with no other live region, only the navigation is requested.
  const hasLiveContent = Boolean(document.querySelector("[data-live]:not(#assignment-links, #marks-csv-error)"));
  const currentLink = document.querySelector("#assignment-links [aria-current]");
  const refreshUrl = hasLiveContent || !currentLink ? location.href : `assignment-links${currentLink.search}`;
  let refreshTimer;
  let latestRequestNumber = 0;

  /** Replace the content of each live region that has changed. After a failed request, the page stays as it is. */
  const refreshRegions = async () => {
    const requestNumber = ++latestRequestNumber;
    const html = await fetch(refreshUrl)
      .then((response) => (response.ok ? response.text() : ""))
      .catch(() => "");
    if (requestNumber !== latestRequestNumber) return;
    const currentDocument = new DOMParser().parseFromString(html, "text/html");
    for (const region of document.querySelectorAll("[data-live]")) {
      const currentRegion = currentDocument.getElementById(region.id);
      const hasChanged = currentRegion && currentRegion.innerHTML !== region.innerHTML;
      if (hasChanged) region.replaceChildren(...currentRegion.childNodes);
    }
  };

  const scheduleRefresh = () => {
    clearTimeout(refreshTimer);
    refreshTimer = setTimeout(refreshRegions, REFRESH_DELAY_MS);
  };

  document.addEventListener("grade-stored", scheduleRefresh);
  document.addEventListener("visibilitychange", () => document.hidden || scheduleRefresh());
  addEventListener("focus", scheduleRefresh);
}
