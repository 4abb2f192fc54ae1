// The address says what is shown: #N is the Nth function, anything else the overview.

const report = await unpack("report");

async function route() {
  const address = location.hash;
  const index = /^#\d+$/.test(address) ? Number(address.slice(1)) : -1;
  const show = report.functions[index] && await loadDetail(report, index);
  if (address === location.hash) {
    byId("overview").hidden = Boolean(show);
    byId("detail").hidden = !show;
    show?.();
  }
}

buildOverview(report);
addEventListener("hashchange", route);
await route();
