"use strict";
// Users' text enters the page as text nodes alone, never as markup.
const byId = (id) => document.getElementById(id);
const WORDS = JSON.parse(byId("words").textContent);
const PAGE_SIZE = 25;
const BINS = 20;
const view = { rows: [], matching: [], page: 0, extend: null };
let language =
  document.documentElement.dataset.lang || (navigator.language.startsWith("pt") ? "pt" : "en");

const breakCount = (row) => row.breaks?.length ?? 0;
const FILTERS = {
  all: () => true,
  coherent: (row) => row.verdict === "coherent",
  incoherent: (row) => row.verdict === "incoherent",
  with_breaks: breakCount,
  unscored: (row) => !row.verdict,
};
const ORDERS = {
  lowest: (row) => row.score ?? 2,
  highest: (row) => -(row.score ?? -1),
  most_breaks: (row) => -breakCount(row),
  as_given: () => 0,
};

const say = (key, values) => WORDS[language][key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const count = (number) => number.toLocaleString(language);
const decimal = (number) => number.toLocaleString(language, { minimumFractionDigits: 2 });
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const plain = (value) => (typeof value === "object" ? JSON.stringify(value ?? "") : String(value));

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function explain(found) {
  const within = found.kind === "transition" && found.related === null;
  const key = within ? "transition_within" : found.kind;
  const chance = found.probability.toLocaleString(language, { style: "percent" });
  return `${say(key, { sentence: found.sentence + 1, related: found.related + 1 })} (${chance})`;
}

function markedText(row) {
  const characters = Array.from(row.text); // Offsets count code points.
  const between = (start, end) => characters.slice(start, end).join("");
  const breaks = new Map((row.breaks ?? []).map((found) => [found.sentence, found]));
  const passage = element("p", "passage");
  let done = 0;
  (row.verdict ? row.sentences : []).forEach(({ start, end }, index) => {
    const sentence = element(breaks.has(index) ? "mark" : "span", "", between(start, end));
    if (breaks.size) sentence.dataset.number = index + 1;
    if (breaks.has(index)) sentence.title = explain(breaks.get(index));
    passage.append(between(done, start), sentence);
    done = end;
  });
  passage.append(between(done));
  return passage;
}

function notes(row) {
  if (!row.verdict) return [say(row.status) + (row.status === "invalid" ? ` ${row.message}` : "")];
  if (!row.breaks) return [say("not_assessed")];
  return row.breaks.length ? row.breaks.map(explain) : [say("no_breaks")];
}

function card(row) {
  const outcome = row.verdict ?? "unscored";
  const score = row.verdict ? `${decimal(Math.floor(row.score * 100) / 100)} ` : "";
  const kept = Object.entries(row.kept ?? {}).filter(([, value]) => value !== null);
  const heading = element(
    "h2", "", element("span", `badge ${outcome}`, score + say(outcome)), element("span", "", row.id),
    ...kept.map(([name, value]) => element("span", "quiet", `${name}: ${plain(value)}`)),
  );
  const list = element("ul", breakCount(row) ? "notes" : "notes quiet");
  for (const note of notes(row)) list.append(element("li", "", note));
  const made = element("article", "", heading, markedText(row), list);
  if (row.verdict) view.extend?.(made, row);
  return made;
}

function drawOverview() {
  const bins = Array(BINS).fill(0);
  for (const { score } of view.rows) {
    if (score !== null) bins[Math.min(BINS - 1, Math.floor(score * BINS))]++;
  }
  const bars = bins.map((size, bin) => {
    const bar = element("div", bin < BINS / 2 ? "incoherent" : "coherent");
    bar.style.height = size ? `max(2px, ${(100 * size) / Math.max(...bins)}%)` : 0;
    bar.title = `${decimal(bin / BINS)} – ${decimal((bin + 1) / BINS)}: ${count(size)}`;
    bar.dataset.count = size ? count(size) : "";
    return bar;
  });
  byId("histogram").replaceChildren(...bars);
  byId("totals").textContent = ["coherent", "incoherent", "unscored"]
    .map((name) => `${say(name)}: ${count(view.rows.filter(FILTERS[name]).length)}`)
    .join(" · ");
}

function drawPage() {
  const [first, total] = [view.page * PAGE_SIZE, view.matching.length];
  const last = Math.min(first + PAGE_SIZE, total);
  byId("list").replaceChildren(...view.matching.slice(first, last).map(card));
  const range = { first: count(first + 1), last: count(last), total: count(total) };
  byId("range").textContent = total ? say("range", range) : say("nothing");
  byId("previous").disabled = first === 0;
  byId("next").disabled = last === total;
}

function select() {
  const query = fold(byId("search").value.trim());
  const holdsQuery = (row) => {
    row.folded ??= fold([row.id, row.text, ...Object.values(row.kept ?? {}).map(plain)].join("\n"));
    return row.folded.includes(query);
  };
  const key = ORDERS[byId("order").value];
  view.matching = view.rows
    .filter(FILTERS[byId("filter").value])
    .filter((row) => !query || holdsQuery(row))
    .sort((a, b) => key(a) - key(b));
  view.page = 0;
  drawPage();
}

function translate() {
  document.documentElement.lang = byId("language").value = language;
  for (const each of document.querySelectorAll("[data-word]")) {
    each.textContent = say(each.dataset.word);
  }
  for (const each of document.querySelectorAll("[data-label]")) {
    each.ariaLabel = each.placeholder = say(each.dataset.label);
  }
  drawOverview();
  drawPage();
}

function showResults(rows) {
  view.rows = rows;
  byId("search").value = "";
  byId("filter").value = "all";
  byId("results").hidden = false;
  for (const id of ["overview", "controls", "pager"]) byId(id).hidden = rows.length === 1;
  byId("signature").textContent = rows[0]?.signature ?? "";
  drawOverview();
  select();
}

function turnPage(step) {
  view.page += step;
  drawPage();
  byId("controls").scrollIntoView();
}

byId("search").oninput = byId("filter").onchange = byId("order").onchange = select;
byId("previous").onclick = () => turnPage(-1);
byId("next").onclick = () => turnPage(1);
byId("language").onchange = ({ target }) => {
  language = target.value;
  translate();
};
translate();
