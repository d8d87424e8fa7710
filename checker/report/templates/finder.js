// Reads a typed clustering, and looks it up as `corecheck explain` does. Python has computed the
// cases and every number. A distance is its rank here, so nothing is rounded.
const data = JSON.parse(byId("finder-data").textContent);
const realSites = data.names.length;
const written = new Map(data.written.flatMap((own) => own.patterns.map((key) => [key, own])));
const sum = (numbers) => numbers.reduce((total, n) => total + n, 0);
const least = (items, key) => items.reduce((best, item) => (key(item) < key(best) ? item : best));

function refuse(message) {
  throw new SyntaxError(message);
}

// Sites past the real ones are groups of dummies, as far from everyone as the diameter.
function distance(i, j) {
  if (Math.max(i, j) < realSites) return data.rows[data.rowOf[i]][data.rowOf[j]];
  return i === j ? 0 : data.lengths.length - 1;
}
const farthest = (i, among) => least([...among], (j) => -distance(i, j));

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
  return [found, size ? Number(size[1]) : data.quota];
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
  for (const name of [...unknown].filter((name) => !names.includes(name))) {
    refuse(`there is no site ${name}; the sites are ${data.listed}`);
  }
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

// The cases that may apply, each with its coalition's members and its leaf in the tree.
function* candidates({ q, names, clusters }) {
  for (let group = realSites; group < names.length; group++) {
    yield [data.padding, partsOf(clusters, [group])];
  }
  const real = clusters.map((own) => new Map([...own].filter(([site]) => site < realSites)));
  const used = [];
  let node = data.tree;
  while (node.twins) {
    const [, c] = least(partsOf(real, node.twins), ([i, c]) => distance(i, farthest(i, real[c].keys())));
    if (!used.includes(c)) used.push(c);
    node = node.branches[used.indexOf(c)];
  }
  const leaf = byId(`leaf-${node.leaf}`);
  const host = real.findIndex((own) => own.has(data.anchor));
  const shape = real.filter((own) => own.size).map((own) => [...own.keys()].join()).sort();
  const step = written.get(shape.join("|") + (host >= 0 && sum([...real[host].values()]) > q ? "+" : ""));
  if (step) {
    const others = () => [...real[host].keys()].filter((i) => i !== data.anchor).map((i) => [i, host]);
    yield [step, step.sites ? partsOf(real, step.sites) : others(), leaf];
  }
  for (const own of node.cases) yield [own, partsOf(real, own.sites), leaf];
}

function explain(typed) {
  const given = read(typed.trim());
  for (const [found, parts, leaf] of candidates(given)) {
    const sites = parts.map(([site]) => site);
    const lines = parts.map(([i, c]) => [i, farthest(i, given.clusters[c].keys()), farthest(i, sites)]);
    const gains = ([i, before, after]) => distance(i, before) >= data.lengths[distance(i, after)].needs;
    if (lines.every(gains)) return { found, leaf, lines };
  }
}

// All markup comes from the page itself, and was escaped when the page was written.
const site = (i) => data.typeset[i] ?? `dummy${i - realSites + 1}`;
const link = (fold) => `<a href="#${fold.id}">${fold.querySelector(".title").innerHTML}</a>`;

function whichCase(found, leaf) {
  if (!found.step) return `This falls under ${leaf ? link(leaf) : found.name}.`;
  const step = link(byId(`step-${found.step}`));
  const said = found.gap
    ? `<b class="false">This is the gap.</b> No printed sub-case of ${link(byId(`step-${found.gap}`))}
      covers it. The repair covers it, in ${step}.`
    : `In the written proof, this falls under ${step}.`;
  return leaf ? `${said} In the case tree, it falls under ${link(leaf)}.` : said;
}

function row([i, mate, partner]) {
  const [before, after] = [data.lengths[distance(i, mate)], data.lengths[distance(i, partner)]];
  const tight = after.tight && after.needs === distance(i, mate) ? ' <b class="tight">tight</b>' : "";
  const d = (j) => `<i>d</i>(${site(i)}, ${site(j)})`;
  return `<tr><th>${site(i)}</th><td>${d(mate)} = ${before.before}</td>
    <td>${d(partner)} = ${after.after}</td><td>${after.scaled}${tight}</td></tr>`;
}

function describe({ found, leaf, lines }) {
  const members = [...new Set(lines.map(([i]) => site(i)))].join(", ");
  byId("answer").innerHTML = `<p><b>Blocked by ${found.coalition} = {${members}}.</b>
    ${whichCase(found, leaf)}</p>${byId("answer-table").innerHTML}`;
  byId("answer").querySelector("tbody").innerHTML = lines.map(row).join("");
}

function update() {
  const typed = byId("clustering").value;
  byId("answer").textContent = "";
  try {
    if (typed.trim()) describe(explain(typed));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    byId("answer").textContent = `Not a clustering yet: ${error.message}.`;
  }
}

byId("clustering").oninput = update;
for (const button of all("[data-try]")) {
  button.onclick = () => {
    byId("clustering").value = button.dataset.try;
    update();
    byId("clustering").focus({ preventScroll: true });
    byId("finder").scrollIntoView({ block: "nearest" });
  };
}
