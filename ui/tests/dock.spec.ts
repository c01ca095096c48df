import { expect, SHOP, test } from "./harness";

test("the shop opens", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await expect(page.getByRole("complementary", { name: "Inspector" }).getByLabel("Name")).toHaveValue(
    "Demo Shop",
  );
});
