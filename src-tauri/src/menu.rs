//! The native menu. Its items are commands of the page, by their titles, so they do just what the palette does.

use tauri::menu::{AboutMetadata, Menu, MenuEvent, MenuItem, Submenu, SubmenuBuilder};
use tauri::{AppHandle, Emitter, Manager, State, Wry};

const CHOICE_CHANNEL: &str = "menu";
const QUIT: &str = "Quit";

/// An empty title is a separator.
type Row = (&'static str, Option<&'static str>);

const FILE: &[Row] = &[
    ("New solution…", None),
    ("Connect to a broker…", None),
    ("Import a file…", None),
    ("Try the demo", None),
    ("", None),
    ("Back up everything…", None),
];
const VIEW: &[Row] = &[
    ("Command palette", Some("CmdOrCtrl+K")),
    ("", None),
    ("Go to Design", Some("CmdOrCtrl+1")),
    ("Go to Deploy", Some("CmdOrCtrl+2")),
    ("Go to Monitor", Some("CmdOrCtrl+3")),
    ("Go to Failed", Some("CmdOrCtrl+4")),
    ("Go to Alerts", Some("CmdOrCtrl+5")),
    ("Go to Test", Some("CmdOrCtrl+6")),
    ("", None),
    ("System theme", None),
    ("Light theme", None),
    ("Dark theme", None),
];
/// The page keeps these keys, as in a text box they undo the typing.
const EDIT: &[Row] = &[("Undo", None), ("Redo", None), ("", None), ("Show history…", None)];
const HELP: &[Row] = &[("Keyboard shortcuts", None)];

/// Those that the page performs.
pub struct Items(Vec<MenuItem<Wry>>);

pub fn build(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let mut items = Vec::new();
    let mut submenu = |title, rows: &[Row]| -> tauri::Result<_> {
        rows.iter().try_fold(SubmenuBuilder::new(app, title), |submenu, &(title, keys)| {
            if title.is_empty() {
                return Ok(submenu.separator());
            }
            let item = MenuItem::with_id(app, title, title, false, keys)?;
            items.push(item.clone());
            Ok(submenu.item(&item))
        })
    };
    let (file, edit) = (submenu("&File", FILE)?, submenu("&Edit", EDIT)?);
    let (view, help) = (submenu("&View", VIEW)?, submenu("&Help", HELP)?);
    app.manage(Items(items));

    let quit = MenuItem::with_id(app, QUIT, QUIT, true, Some("CmdOrCtrl+Q"))?;
    let about = Some(about(app));
    let submenus = if cfg!(target_os = "macos") {
        let own = SubmenuBuilder::new(app, "Harebell").about(about).separator().hide().hide_others().separator();
        let window = SubmenuBuilder::new(app, "Window").minimize().maximize().fullscreen().close_window();
        // There, a text box has these keys only through the menu.
        let edit = edit.separator().undo_with_text("Undo typing").cut().copy().paste().select_all();
        vec![own.item(&quit), file, edit, view, window, help]
    } else {
        vec![file.separator().item(&quit), edit, view, help.about(about)]
    };
    let menu = Menu::new(app)?;
    submenus.into_iter().try_for_each(|submenu| submenu.build().and_then(|built: Submenu<Wry>| menu.append(&built)))?;
    Ok(menu)
}

fn about(app: &AppHandle) -> AboutMetadata<'static> {
    AboutMetadata {
        name: Some("Harebell".into()),
        version: Some(app.package_info().version.to_string()),
        comments: Some("A desktop explorer for RabbitMQ".into()),
        license: Some(env!("CARGO_PKG_LICENSE").into()),
        icon: app.default_window_icon().map(|icon| icon.clone().to_owned()),
        ..AboutMetadata::default()
    }
}

pub fn choose(app: &AppHandle, event: MenuEvent) {
    if event.id == QUIT {
        app.exit(0);
    } else if let Err(error) = app.emit(CHOICE_CHANNEL, event.id.as_ref()) {
        tracing::warn!(%error, "A choice in the menu did not reach the window");
    }
}

/// Greys the items that are not among the commands which the page can perform now.
#[tauri::command]
pub fn offer_in_menu(items: State<'_, Items>, titles: Vec<String>) -> tauri::Result<()> {
    items.0.iter().try_for_each(|item| item.set_enabled(titles.iter().any(|title| item.id() == title)))
}
