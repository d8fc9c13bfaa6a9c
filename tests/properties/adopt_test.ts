import assert from "node:assert/strict";
import * as fc from "fast-check";
import { configFor } from "../../src/features/adopt/config.ts";
import { plain } from "../../src/features/adopt/config_text.ts";
import { forCommand } from "../../src/features/adopt/offer.ts";
import { offersFor } from "../../src/features/adopt/proposals.ts";
import { draftOf, pageOf } from "../support/adoption.ts";
import { holds } from "../support/properties.ts";
import { documentOf } from "../support/reading.ts";
import { fence, shell } from "../support/sandbox.ts";

const examples = fc.array(
  fc.record({
    isWanted: fc.boolean(),
    heading: fc.constantFrom("", "", "# A (b)\n", "## C\n"),
    words: fc.constantFrom("", "-l ", "-l a.b ", "'[x]' ", "a\tb "),
    between: fc.constantFrom("", "It prints:\n", "Then you see:\n"),
    tag: fc.constantFrom("", "text"),
  }),
  { minLength: 1, maxLength: 12, size: "max" },
);
const pages = fc.array(examples, { minLength: 1, maxLength: 3 });

/** Each page's steps under the config for its offers. */
function readUnder(texts, offersOf) {
  const drafts = texts.map((text, at) => {
    const page = pageOf(text, {}, `${at}.md`);
    return draftOf(page, offersOf(page, at));
  });
  const { blocks = [], overrides = [] } = plain(configFor({}, drafts));
  return texts.map((text, at) => {
    const own = overrides.filter(({ files }) => files.includes(`${at}.md`));
    return documentOf(text, {
      blocks: [...blocks, ...own.flatMap(({ blocks }) => blocks)],
    }).steps;
  });
}

Deno.test("the rules read exactly the proved pairs, also once their output has changed", () => {
  return holds(
    fc.property(pages, (all) => {
      const textsWith = (output) =>
        all.map((page, number) =>
          page.map(({ heading, words, between, tag }, at) =>
            `${heading}Run:\n${
              fence("sh", `ls ${words}${number}-${at}`)
            }${between}${fence(tag, `${output}${at}`)}`
          ).join("")
        );
      const drafts = textsWith("a").map((text, at) => {
        const page = pageOf(text, {}, `${at}.md`);
        return draftOf(
          page,
          offersFor(page).filter((_, each) => all[at][each].isWanted),
        );
      });
      const { blocks = [], overrides = [] } = plain(configFor({}, drafts));
      textsWith("b").forEach((text, number) => {
        const own = overrides.filter(({ files }) =>
          files.includes(`${number}.md`)
        );
        const { steps } = documentOf(text, {
          blocks: [...blocks, ...own.flatMap(({ blocks }) => blocks)],
        });
        assert.deepEqual(
          steps.map(({ text, expected }) => `${text} -> ${expected}`),
          all[number].flatMap(({ isWanted, words }, at) =>
            isWanted ? `ls ${words}${number}-${at} -> b${at}` : []
          ),
        );
      });
    }),
    150,
  );
});

Deno.test("a tolerance reaches no command but those that need it", () => {
  return holds(
    fc.property(pages, (all) => {
      const texts = all.map((page) =>
        page.map(({ heading, words, between }) =>
          heading + between + shell(`$ ls ${words}`, "a")
        ).join("")
      );
      const read = readUnder(
        texts,
        (page, number) =>
          page.document.steps.filter((_, at) => all[number][at].isWanted)
            .flatMap((step) => forCommand(page, step, "", { match: "words" })),
      );
      read.forEach((steps, number) =>
        steps.forEach(({ rules, text }, at) => {
          const { isWanted } = all[number][at];
          const twins = steps.filter((other, each) =>
            other.text.trim() === text.trim() && !all[number][each].isWanted
          );
          if (!isWanted || twins.length === 0) {
            assert.equal(rules.match === "words", isWanted);
          }
        })
      );
    }),
    150,
  );
});
