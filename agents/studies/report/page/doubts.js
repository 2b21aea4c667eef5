// What a level's answer rests on: its doubts and warnings first, and its harmless guesses folded.
const doubtName = ({ place }) => (place ? `doubt at ${place}` : "doubt");

// The attributes of a link to a doubt in its level's picture, or to the level if it isn't drawn there.
function leadingToDoubt(doubt, level) {
  const { drawn } = data.levels[level];
  const place = drawn ? placesOf(drawn.cell, data.headline).findIndex((each) => each.doubt === doubt) : -1;
  return place < 0 ? leadingTo({ level }, "#details .caution") : leadingTo({ level, place });
}

// For a row of the table.
function doubtsInShort({ doubts }, level) {
  const [first, ...others] = doubts;
  return first && html("div", { class: "caution" }, html("a", leadingToDoubt(first, level), doubtName(first)), ": " + first.what,
    others.length > 0 && ` And ${others.length} more.`);
}

const cautions = ({ doubts, warnings, drawn }, level) => [
  doubts.map((doubt) => html("div", { class: "caution doubt" },
    doubt.place && drawn ? html("a", leadingToDoubt(doubt, level), doubtName(doubt)) : html("b", {}, doubtName(doubt)),
    `: ${doubt.what} ${doubt.effect}`, html("small", {}, "To settle it, put in the recipe: ", html("code", {}, doubt.fix)))),
  warnings.map((warning) => html("p", { class: "caution" }, warning)),
];

function foldedNotes({ notes, warnings }) {
  const folded = notes.filter((note) => !warnings.includes(note));
  return folded.length > 0 && html("details", { class: "guesses" },
    html("summary", {}, `How the level was read: ${folded.length} ${folded.length > 1 ? "notes" : "note"}`),
    html("ul", {}, folded.map((note) => html("li", {}, note))));
}
