//! Looks at each step of the walk: with axe, and with a screenshot into the folder that `HAREBELL_SCREENSHOTS` names.

use std::path::Path;

use harebell_tests::Window;
use serde_json::json;

const AXE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/node_modules/axe-core/axe.min.js");

/// Colours are judged once whatever fades in has done so.
const VIOLATIONS: &str = "return (async () => {
    const ending = document.getAnimations().filter(it => it.effect.getComputedTiming().endTime < 2000)
    await Promise.allSettled(ending.map(it => it.finished))
    const { violations } = await axe.run({ resultTypes: ['violations'], preload: false })
    return violations.flatMap(({ id, nodes }) => nodes.map(node => `${id}: ${node.html} ${node.failureSummary}`))
})()";

#[derive(Default)]
pub struct Witness {
    steps: usize,
    violations: Vec<String>,
}

impl Witness {
    pub async fn look(&mut self, window: &Window, step: &str) {
        self.steps += 1;
        if let Some(folder) = std::env::var_os("HAREBELL_SCREENSHOTS") {
            std::fs::create_dir_all(&folder).expect("a folder for the screenshots");
            window.screenshot(Path::new(&folder).join(format!("{:02}-{step}.png", self.steps))).await;
        }
        if window.script("return typeof axe", &[]).await == json!("undefined") {
            window.script(&std::fs::read_to_string(AXE).expect("axe-core, of the UI's packages"), &[]).await;
        }
        let found = window.script(VIOLATIONS, &[]).await;
        self.violations.extend(found.as_array().unwrap().iter().map(|it| format!("{step}: {}", it.as_str().unwrap())));
    }

    pub fn assert_accessible(self) {
        assert!(self.violations.is_empty(), "{}", self.violations.join("\n\n"));
    }
}
