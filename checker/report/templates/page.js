"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

function unfoldTo(element) {
  for (let fold = element; fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

for (const button of all("[data-fold]")) {
  button.onclick = () => {
    for (const fold of all("details", button.closest(".folds"))) {
      fold.open = button.dataset.fold === "open";
    }
  };
}

const follow = (hash) => unfoldTo(byId(hash.slice(1))?.closest("details"));
addEventListener("click", (event) => follow(event.target.closest("a")?.hash ?? ""));
follow(location.hash);

const shut = [];
addEventListener("beforeprint", () => {
  shut.push(...all("details:not([open])"));
  for (const fold of shut) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of shut.splice(0)) fold.open = false;
});

byId("member")?.addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  const rows = all("#members tbody tr");
  const kept = rows.filter(
    (row) => !row.classList.toggle("aside", !row.querySelector("bdi").textContent.toLowerCase().includes(wanted)),
  );
  byId("matches").value = wanted ? `${kept.length} of ${rows.length}` : `${rows.length} in all`;
});
