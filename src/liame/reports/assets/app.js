const JSON_TYPE = "application/json";

async function ask(path, body, type) {
  byId("notice").textContent = say("working");
  try {
    const reply = await fetch(path, { method: "POST", body, headers: { "Content-Type": type } });
    const answer = await reply.json();
    byId("notice").textContent = reply.ok ? "" : answer.detail;
    return reply.ok ? answer : null;
  } catch {
    byId("notice").textContent = say("failed");
    return null;
  }
}

let latest = 0;
async function show(scoring) {
  const turn = ++latest;
  byId("results").hidden = true;
  const records = await scoring;
  if (records && turn === latest) showResults(records);
}

async function scoreDraft() {
  const text = byId("draft").value;
  const record = await ask("v1/score", JSON.stringify({ text }), JSON_TYPE);
  return record && [{ text, ...record, id: "" }];
}

async function scoreFile(file) {
  // The server needs the suffix alone. A file's name may be a student's.
  const suffix = /(\.\w+)?(\.gz|\.zst)?$/i.exec(file.name)[0];
  const path = `v1/score-file?name=${encodeURIComponent("file" + suffix)}`;
  return (await ask(path, file, "application/octet-stream"))?.results;
}

view.extend = (card, row) => {
  const button = element("button", "", say("tree"));
  button.onclick = async () => {
    const body = JSON.stringify({ text: row.text, lang: row.lang });
    const parsed = await ask("v1/parse", body, JSON_TYPE);
    if (!parsed?.svg) return;
    const drawing = new Image();
    drawing.src = `data:image/svg+xml,${encodeURIComponent(parsed.svg)}`;
    drawing.alt = parsed.tree;
    button.replaceWith(element("div", "tree", drawing));
  };
  card.append(button);
};

byId("check").onclick = () => show(scoreDraft());
byId("choose").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  if (target.files.length) show(scoreFile(target.files[0]));
  target.value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  show(scoreFile(event.dataTransfer.files[0]));
};
