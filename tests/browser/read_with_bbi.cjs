// Prints what @gmod/bbi finds in a file, for each query [name, start, end, bases per pixel], as JSON.
const { BigBed, BigWig } = require("@gmod/bbi");

async function main(path, queries) {
  const file = path.endsWith(".bw") ? new BigWig({ path }) : new BigBed({ path });
  const found = [];
  for (const [name, start, end, basesPerSpan] of queries) {
    found.push(await file.getFeatures(name, start, end, { basesPerSpan }));
  }
  console.log(JSON.stringify(found));
}

main(process.argv[2], JSON.parse(process.argv[3]));
