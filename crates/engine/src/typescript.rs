//! Writes the command table and every type it reaches as one TypeScript module, for the UI.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::api::{ApiError, Event};

/// The text of `ui/src/api/generated.ts`.
pub fn typescript() -> String {
    // JSON delivers every integer as a number, whatever its width in Rust.
    let config = Config::new().with_large_int("number");
    let mut declarations =
        Declarations { config, types: BTreeMap::new(), commands: String::new(), needs: String::new() };
    declarations.visit::<ApiError>();
    declarations.visit::<Event>();
    crate::commands::declare(&mut declarations);
    let types: Vec<_> = declarations.types.into_values().collect();
    format!(
        "// Generated from the engine's command table by `cargo xtask types`. Do not edit.\n\n\
         export type Commands = {{\n{}}};\n\n\
         /** The roles that each command needs, and where. */\n\
         export const ROLES: Record<keyof Commands, {{ roles: Role[]; place: string }}> = {{\n{}}};\n\n{}\n",
        declarations.commands,
        declarations.needs,
        types.join("\n\n")
    )
}

pub(crate) struct Declarations {
    config: Config,
    types: BTreeMap<String, String>,
    commands: String,
    needs: String,
}

impl Declarations {
    pub fn command<Request: TS + crate::Request, Response: TS + 'static>(&mut self, name: &str, place: &str) {
        self.visit::<Request>();
        self.visit::<Response>();
        let (request, response) = (Request::name(&self.config), Response::name(&self.config));
        self.commands += &format!("  \"{name}\": {{ request: {request}; response: {response} }};\n");
        self.needs +=
            &format!("  \"{name}\": {{ roles: {}, place: \"{place}\" }},\n", serde_json::json!(Request::ROLES));
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a type that derives TS has a path, and with it a declaration of its own.
        if T::output_path().is_none() || self.types.contains_key(&T::ident(&self.config)) {
            return;
        }
        let declaration = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
        self.types.insert(T::ident(&self.config), declaration.replace(" \n", "\n"));
        T::visit_dependencies(self);
    }
}
