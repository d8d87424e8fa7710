// The filter answers as `corecheck explain` does. A distance is its rank, so nothing is rounded.
const data = JSON.parse(byId("finder-data").textContent);
const realSites = data.names.length;
const stepOf = new Map(data.steps.flatMap((step) => step.patterns.map((key) => [key, step])));
const typeset = new Map(data.typeset);
const sum = (numbers) => numbers.reduce((total, n) => total + n, 0);
const least = (items, key) => items.reduce((best, item) => (key(item) < key(best) ? item : best));

function refuse(message) {
  throw new SyntaxError(message);
}

// Sites past the real ones are groups of dummies, as far from everyone as the diameter.
function distance(i, j) {
  if (Math.max(i, j) < realSites) return data.rows[data.rowOf[i]][data.rowOf[j]];
  return i === j ? 0 : data.ladder.length - 1;
}
const farthest = (i, among) => least([...among], (j) => -distance(i, j));
const loss = (i, among) => distance(i, farthest(i, among));

// Each mention of a site as [cluster, name, number of agents or null], and q.
function mentions(typed) {
  const size = /\(\s*q\s*=\s*([0-9]{1,16})\s*\)$/.exec(typed);
  const source = typed.slice(0, size?.index).trim().replace(/^\{/, "").replace(/\}$/, "");
  const word = /\s*(?:("(?:[^"\\]|\\.)*")(:[0-9]+)?|([^,|"]*))\s*([,|]|$)/y;
  const found = [];
  for (let cluster = 0, separator = ","; separator; cluster += separator === "|") {
    const parts = word.exec(source) ?? refuse("the quotes do not match");
    let [name, suffix] = [parts[1] ? JSON.parse(parts[1]) : parts[3].trim(), parts[2]];
    if (!name) refuse("a cluster or a name is empty");
    if (!data.names.includes(name)) [, name, suffix] = /^(.+?)\s*(:[0-9]+)$/.exec(name) ?? [, name, suffix];
    found.push([cluster, name, suffix ? Number(suffix.slice(1)) : null]);
    separator = parts[4];
  }
  return [found, Number(size?.[1]) || data.quota];
}

// For each cluster, the number of agents from each site in it.
function read(typed) {
  const [found, q] = mentions(typed);
  const family = data.slopes.some(Boolean);
  if (q < data.quota || (q > data.quota && !family)) {
    refuse(`the certificate is for q ${family ? "≥" : "="} ${data.quota}`);
  }
  if (q > 1e12) refuse("this q is too large for the page; use corecheck explain");
  const unknown = new Set(found.map(([, name]) => name).filter((name) => !data.names.includes(name)));
  const groups = data.everyK ? [...unknown].filter((name) => /^dummy\d+$/.test(name)) : [];
  const names = [...data.names, ...groups.map((_, i) => `dummy${i + 1}`)];
  for (const name of unknown) if (!names.includes(name)) refuse(`there is no site ${name}`);
  const clusters = Array.from({ length: found.at(-1)[0] + 1 }, () => new Map());
  names.forEach((name, site) => {
    const weight = site < realSites ? data.weights[site] + data.slopes[site] * (q - data.quota) : q;
    const own = found.filter((mention) => mention[1] === name);
    if (!own.length) refuse(`${name} is in no cluster`);
    let stated = own.map((mention) => mention[2]);
    const numbered = stated.filter((n) => n !== null).sort((a, b) => a - b);
    if (numbered.length === weight && numbered.every((n, i) => n === i + 1)) stated = stated.map((n) => n && 1);
    const sizes = stated.map((n) => n ?? weight - sum(stated));
    if (sum(sizes) !== weight || Math.min(...sizes) < 1) {
      refuse(`${name} has ${weight} agent${weight > 1 ? "s" : ""} at q = ${q}, and each must be in one cluster`);
    }
    own.forEach(([c], i) => clusters[c].set(site, (clusters[c].get(site) ?? 0) + sizes[i]));
  });
  const k = data.k + groups.length;
  if (clusters.length > k) refuse(`there are ${clusters.length} clusters, and k is ${k}`);
  return { q, names, clusters };
}

const partsOf = (clusters, sites) =>
  sites.flatMap((site) => clusters.flatMap((own, c) => (own.has(site) ? [[site, c]] : [])));

// Follow the tree, with all twins moved to the cluster in which they lose least.
function leafOf(clusters) {
  const placed = [];
  let node = data.tree;
  while (node.place) {
    const [, c] = least(partsOf(clusters, node.place), ([site, c]) => loss(site, clusters[c].keys()));
    if (!placed.includes(c)) placed.push(c);
    node = node.branches[placed.indexOf(c)];
  }
  return node;
}

// The coalitions to which the proof sends this clustering, its best first.
function* candidates({ q, names, clusters }) {
  for (let group = realSites; group < names.length; group++) {
    yield { source: "the padding lemma", name: "the dummies", parts: partsOf(clusters, [group]) };
  }
  const real = clusters.map((own) => new Map([...own].filter(([site]) => site < realSites)));
  const leaf = data.tree && leafOf(real);
  const host = real.findIndex((own) => own.has(data.anchor));
  const shape = real.filter((own) => own.size).map((own) => [...own.keys()].join()).sort();
  const step = stepOf.get(shape.join("|") + (host >= 0 && sum([...real[host].values()]) > q ? "+" : ""));
  if (step?.coalition) {
    yield { step, leaf, name: step.coalition[0], parts: partsOf(real, step.coalition[1]) };
  } else if (step) {
    const guests = [...real[host].keys()].filter((site) => site !== data.anchor);
    yield { step, leaf, name: "the rest of that cluster", parts: guests.map((site) => [site, host]) };
  }
  for (const [name, sites] of leaf ? [data.coalitions[leaf.coalition]] : data.coalitions) {
    yield { source: leaf ? null : "the clause proof", leaf, name, parts: partsOf(real, sites) };
  }
}

function explain(typed) {
  const given = read(typed.trim());
  for (const candidate of candidates(given)) {
    const sites = candidate.parts.map(([site]) => site);
    const lines = candidate.parts.map(([site, c]) => {
      const ends = [site, farthest(site, sites), farthest(site, given.clusters[c].keys())];
      const [member, partner, spoiler] = ends.map((end) => given.names[end]);
      return { member, partner, spoiler, now: distance(site, ends[1]), old: distance(site, ends[2]) };
    });
    if (lines.every((line) => line.old >= data.ladder[line.now].needs)) return { ...candidate, lines };
  }
}

// Only `typeset` and `ladder` hold markup, and they were escaped when the page was written.
const escaped = (text) => new Option(text).innerHTML;
const math = (name) => `<span class="math">${typeset.get(name) ?? escaped(name)}</span>`;

function describe({ source, step, leaf, name, lines }) {
  const members = [...new Set(lines.map((line) => math(line.member)))].join(", ");
  const inTree = leaf && `<a href="#leaf-${leaf.number}">leaf ${leaf.number}</a> of the case tree
    (${byId(`leaf-${leaf.number}`).querySelector("summary > .math").outerHTML})`;
  const inProof = step && `<a href="#step-${step.number}">step ${step.number}</a> of the printed proof,
    “${escaped(step.name)}”. It is also ${inTree ? `in ${inTree}, where
    ${math(data.coalitions[leaf.coalition][0])} blocks it` : "covered by the clause proof"}`;
  byId("answer").innerHTML = `<p><b>Blocked by ${math(name)} = {${members}}.</b>
    This falls under ${source ?? inProof ?? inTree}.</p>${byId("answer-table").innerHTML}`;
  byId("answer").querySelector("tbody").innerHTML = lines.map((line) => {
    const [now, old] = [data.ladder[line.now], data.ladder[line.old]];
    const d = (other) => `<i>d</i>(${math(line.member)}, ${math(other)})`;
    return `<tr><td>${math(line.member)}</td><td class="math">α·${d(line.partner)} = α·${now.factor} &lt;
      ${old.brief} = ${d(line.spoiler)}</td><td class="ends">${now.scaled}</td><td class="ends">${old.ends}</td></tr>`;
  }).join("");
}

function update() {
  const typed = byId("clustering").value;
  let found = null;
  byId("answer").textContent = "";
  try {
    if (typed.trim()) describe((found = explain(typed)));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    byId("answer").textContent = `Not a clustering yet: ${error.message}.`;
  }
  const leaf = found?.leaf && byId(`leaf-${found.leaf.number}`);
  for (const fold of all("#tree details")) fold.classList.toggle("aside", !!leaf && !fold.contains(leaf));
  unfoldTo(leaf);
}

byId("clustering").oninput = update;
for (const button of all("[data-try]")) {
  button.onclick = () => {
    byId("clustering").value = button.dataset.try;
    update();
    byId("finder").scrollIntoView({ block: "nearest" });
  };
}
