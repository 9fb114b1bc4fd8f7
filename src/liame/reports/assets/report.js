showResults(JSON.parse(byId("rows").textContent));
