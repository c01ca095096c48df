//! Routing tests: that each sample still reaches the parties that its author expects.

use crate::diagnostic::Diagnostic;
use crate::edit::Edit;
use crate::routing::{Router, RoutingTest};
use crate::solution::{Element, Solution};

/// The code of a test that ran, and gave another result.
pub const TEST_FAILED: &str = "test_failed";

pub(super) fn check(solution: &Solution, found: &mut Vec<Diagnostic>) {
    let router = Router::new(solution);
    for test in &solution.tests {
        let result = router.test(test);
        let (element, Some(problem)) = (Element::test(&test.name), result.problem) else { continue };
        let Some(receivers) = result.receivers else {
            let message = format!("The routing test {} cannot run: {problem}", test.name);
            found.push(Diagnostic::error("invalid_test", &element, message));
            continue;
        };
        let failure =
            Diagnostic::error(TEST_FAILED, &element, format!("The routing test {} fails: {problem}", test.name));
        let accept = Edit::SetTest { test: RoutingTest { receivers, ..test.clone() } };
        let failure = failure.key("receivers").hint("Mend the design, or change what the test expects.");
        found.push(Diagnostic { group: test.group.clone(), ..failure }.fix("Expect this result", accept));
    }
}
