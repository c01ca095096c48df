import { button, dialog, dock, field, inspector, section, showTab } from "./forms";
import { expect, test } from "./harness";

const many = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");

/** Every party receives the first topic, and has a pattern that covers nothing. */
const CROWDED = `format = 1
name = "Crowded"
${many(500, (n) => `[topics.Topic${n}]\nsubtopics = ["Made", "Gone"]`)}
${many(2000, (n) => `[parties.Party${n}]\nreceive = ["Topic0.#", "Topic${n % 500}.Lost"]`)}
`;

test("no form renders thousands of rows, and the last of each list is in reach", async ({
  page,
  harebell,
}) => {
  const expectFew = async () => {
    expect(
      await page.locator(":is(.inspector, .dock, .dialog) :is(li, option, [role=option])").count(),
    ).toBeLessThan(150);
  };
  await harebell.open(CROWDED);
  await expect(dock(page)).toContainText(/\d,\d{3} warnings/);
  await expectFew();

  await field(dock(page), "Filter problems").fill("party1999");
  await button(dock(page), /^Warning Party1999/).click();
  await expect(button(inspector(page), "Topic499.Lost")).toBeFocused();
  await page.keyboard.press("Enter");
  await field(inspector(page), "Topic pattern").fill("");
  await expect(inspector(page)).toContainText("more. Type to narrow them");
  await expectFew();
  await field(inspector(page), "Topic pattern").fill("499.g");
  await page.getByRole("option", { name: "Topic499.Gone" }).click();
  await button(inspector(page), "Save").click();
  await expect(dock(page)).toContainText("No problem matches the filter");

  await button(inspector(page), "Solution").click();
  await section(page, "Topics").getByText("Topic0", { exact: true }).click();
  await field(section(page, "Receivers"), "Filter parties").fill("1999");
  await expect(section(page, "Receivers").getByRole("listitem")).toHaveText([/Party1999/]);
  await expect(section(page, "On the broker")).toContainText("Show 50 of");
  await expectFew();

  await showTab(page, "Simulator");
  await field(dock(page), "Filter parties").fill("1999");
  await expect(button(dock(page), /^Party1999/)).toContainText("Gets it");
  await field(dock(page), "Filter parties").clear();
  await button(page, "Save as test…").click();
  await expect(field(dialog(page), "Party0")).toBeChecked();
  await expectFew();
});
