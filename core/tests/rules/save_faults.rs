//! Every way in which a page saves, crossed with every fate of a save and each Sending setting. A model of the page tells
//! the rules what the shim would. One invariant judges all: what was said agrees with what the server stored.

use serde_json::{Value, json};
use wu_core::policy::{Change, Policy, Sending};
use wu_core::recipe::document::Recipe;
use wu_core::recipe::evidence::{self, Standing};
use wu_core::recipe::recording::{RecordedStep, Recording};
use wu_core::recipe::run::Status;
use wu_core::recipe::save;
use wu_core::result::Effects;
use wu_core::sending::{Hold, Ruling};
use wu_core::tools::recipe::Author;
use wu_core::write::ledger::Ledger;
use wu_core::write::{Write, WriteState};
use wu_core::{Failure, Origin};

const SITE: &str = "https://shop.test";
const TYPED_AT: f64 = 100.0;
const PRESSED_AT: f64 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Form,
    Link,
    Fetch,
    Xhr,
    GraphQl,
    Autosave,
    /// The fate befalls the request in this place, of two.
    Several(usize),
    OtherOrigin,
    Socket,
    Worker,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Fine,
    Slow,
    NeverAnswered,
    RefusedLoudly,
    RefusedQuietly,
    Forbidden,
    Crashed { has_stored: bool },
    SignedOut,
    CutOff,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Setting {
    Allow,
    Ask { says_yes: bool },
    Never,
}

#[derive(Clone, Copy, Debug)]
struct Case {
    way: Way,
    fate: Fate,
    setting: Setting,
    has_heartbeat: bool,
}

fn cases() -> Vec<Case> {
    use Fate::*;
    use Way::*;
    let ways =
        [Form, Link, Fetch, Xhr, GraphQl, Autosave, Several(0), Several(1), OtherOrigin, Socket, Worker];
    let [before, after] = [false, true].map(|has_stored| Crashed { has_stored });
    let fates = [
        Fine,
        Slow,
        NeverAnswered,
        RefusedLoudly,
        RefusedQuietly,
        Forbidden,
        before,
        after,
        SignedOut,
        CutOff,
    ];
    let [no, yes] = [false, true].map(|says_yes| Setting::Ask { says_yes });
    let mut all = Vec::new();
    for (way, fate) in ways.into_iter().flat_map(|way| fates.map(|fate| (way, fate))) {
        for setting in [Setting::Allow, yes, no, Setting::Never] {
            all.extend([false, true].map(|has_heartbeat| Case { way, fate, setting, has_heartbeat }));
        }
    }
    all
}

/// A tab, and the server behind it.
struct Scene {
    case: Case,
    ledger: Ledger,
    last_id: u64,
    /// How many parts of the row the server has.
    stored: usize,
    questions: usize,
    /// The writes and the server's count at each point at which a run could be killed or could look.
    points: Vec<(Vec<Write>, usize)>,
}

fn form(text: &str) -> Value {
    json!({ "text": format!("New pump\n{text}"), "fields": ["name"] })
}

impl Scene {
    fn play(case: Case, name: &str) -> Self {
        let (ledger, points) = (Ledger::default(), Vec::new());
        let mut scene = Self { case, ledger, last_id: 0, stored: 0, questions: 0, points };
        scene.ledger.enter([name.to_owned()]);
        scene.beat();
        let json = json!({ "body": json!({ "name": name }).to_string() });
        match case.way {
            Way::Form => {
                scene.save("load", "POST", "/save", json!({ "fields": [["name", name]] }), case.fate)
            }
            Way::Link => {
                scene.save("load", "GET", &format!("/save?name={name}&_token=k"), json!({}), case.fate)
            }
            Way::Fetch | Way::Xhr | Way::Autosave => scene.save("request", "POST", "/save", json, case.fate),
            Way::GraphQl => {
                let body = json!({ "query": "mutation Add($name: String) { add(name: $name) { id } }", "variables": { "name": name } });
                scene.save("request", "POST", "/graphql", json!({ "body": body.to_string() }), case.fate)
            }
            Way::Several(struck) => (0..2).for_each(|place| {
                let fate = if place == struck { case.fate } else { Fate::Fine };
                scene.save("request", "PUT", &format!("/lines/{place}"), json.clone(), fate)
            }),
            Way::OtherOrigin => scene.save("request", "POST", "https://api.example/save", json, case.fate),
            Way::Socket => scene.save("socket", "WebSocket", "wss://shop.test/live", json, case.fate),
            Way::Worker => scene.save("worker", "Worker", "/", json!({}), case.fate),
        }
        scene.beat();
        scene
    }

    fn tell(&mut self, told: Value) -> Write {
        let write = self.ledger.note(&serde_json::from_value(told).unwrap(), PRESSED_AT + 50.0);
        self.pause();
        write
    }

    fn pause(&mut self) {
        self.points.push((self.writes(), self.stored));
    }

    fn writes(&self) -> Vec<Write> {
        self.ledger.of_actions(0.0)
    }

    fn begin(&mut self, channel: &str, method: &str, address: &str, cause: Value) -> Value {
        self.last_id += 1;
        let url = if address.starts_with('/') { format!("{SITE}{address}") } else { address.into() };
        json!({ "id": self.last_id, "revision": 1, "channel": channel, "method": method, "url": url, "from": SITE, "cause": cause, "state": "held" })
    }

    /// Gives whether the write goes.
    fn hold(&mut self, write: &Value, content: Value) -> bool {
        let write = self.tell(json!({ "write": write, "content": content, "before": form("") }));
        let (origin, sending): (Origin, _) = (
            SITE.parse().unwrap(),
            match self.case.setting {
                Setting::Allow => Sending::Allow,
                Setting::Ask { .. } => Sending::Ask,
                Setting::Never => Sending::Never,
            },
        );
        let policy = Policy::default()
            .with(&Change::SwitchOn { origin: origin.clone(), permissions: None })
            .with(&Change::SetSending { origin: origin.clone(), sending });
        let says_yes = self.case.setting == Setting::Ask { says_yes: true };
        let hold = Hold { answer: (self.questions > 0).then_some(says_yes), ..Hold::default() };
        let ruling = write.ruling(&policy, &[origin], hold);
        self.questions += usize::from(ruling == Ruling::Ask);
        let goes = ruling == Ruling::Go || (ruling == Ruling::Ask && says_yes);
        if !goes {
            self.ledger.stop(write.id, (ruling != Ruling::Drop).then(|| Failure::sending_blocked("")));
        }
        goes
    }

    /// The page posts to the save's own address, and is answered as a save is.
    fn beat(&mut self) {
        let mut write = self.begin("request", "POST", "/save", Value::Null);
        if self.case.has_heartbeat && self.hold(&write, json!({ "body": "{}" })) {
            (write["revision"], write["state"], write["status"]) = (2.into(), "answered".into(), 200.into());
            self.tell(json!({ "write": write, "reply": { "bodies": [r#"{"id":1,"name":"","size":2}"#] } }));
        }
    }

    fn save(&mut self, channel: &str, method: &str, address: &str, content: Value, fate: Fate) {
        let way = self.case.way;
        let cause = match way {
            Way::Autosave if fate == Fate::Slow => Value::Null,
            Way::Autosave => json!({ "id": 1, "at": TYPED_AT }),
            _ => json!({ "id": 2, "at": PRESSED_AT, "commits": true }),
        };
        let mut write = self.begin(channel, method, address, cause);
        let stores = matches!(
            fate,
            Fate::Fine | Fate::Slow | Fate::NeverAnswered | Fate::CutOff | Fate::Crashed { has_stored: true }
        );
        if way == Way::Worker {
            write["state"] = "unseen".into();
            self.tell(json!({ "write": write }));
            // Only the browser's rules can stop a worker's request.
            self.stored += usize::from(stores && self.case.setting == Setting::Allow);
            return self.pause();
        }
        if !self.hold(&write, content) {
            return;
        }
        write["revision"] = 2.into();
        write["state"] = match channel {
            "load" => "loading".into(),
            "socket" => json!({ "messages": 1 }),
            _ => "unanswered".into(),
        };
        self.tell(json!({ "write": write }));
        self.stored += usize::from(stores);
        self.pause();
        if fate == Fate::Slow {
            self.beat();
        }
        match channel {
            _ if fate == Fate::NeverAnswered => {}
            "load" => self.land(write["url"].as_str().unwrap(), fate),
            _ => self.answer(write, fate),
        }
        if fate == Fate::RefusedLoudly {
            self.ledger.note_rejection(PRESSED_AT);
        }
    }

    fn land(&mut self, url: &str, fate: Fate) {
        let (list, sign_in) = (format!("{SITE}/list"), format!("{SITE}/login"));
        let (landed, status, shown) = match (fate, self.case.way) {
            (Fate::CutOff, _) => return self.ledger.end_loads(0.0, WriteState::Failed),
            (Fate::RefusedLoudly | Fate::RefusedQuietly, Way::Form) => {
                (url, 200, form("That name is taken."))
            }
            (Fate::RefusedLoudly, _) => (url, 422, json!({ "text": "That name is taken." })),
            (Fate::RefusedQuietly, _) => (url, 200, json!({ "text": "That name is taken." })),
            (Fate::Forbidden, _) => (url, 403, json!({})),
            (Fate::Crashed { .. }, _) => (url, 500, json!({})),
            (Fate::SignedOut, _) => (&*sign_in, 200, json!({ "fields": ["user"], "asksForPassword": true })),
            (Fate::Fine | Fate::Slow | Fate::NeverAnswered, _) => (&*list, 200, json!({ "text": "Pumps" })),
        };
        let landing =
            json!({ "url": landed, "status": status, "wasRedirected": landed != url, "shown": shown });
        self.ledger.land(0.0, &serde_json::from_value(landing).unwrap());
    }

    fn answer(&mut self, mut write: Value, fate: Fate) {
        let way = self.case.way;
        let (status, body) = match (fate, way) {
            (Fate::Fine | Fate::Slow, Way::GraphQl) => (200, r#"{"data":{"add":{"id":7}}}"#),
            (Fate::Fine | Fate::Slow, Way::Xhr) => (200, "OK"),
            (Fate::Fine | Fate::Slow, _) => (200, r#"{"id":7,"name":"","size":2}"#),
            (Fate::RefusedLoudly | Fate::RefusedQuietly, Way::GraphQl) => {
                (200, r#"{"data":{"add":null},"errors":[{"message":"Taken"}]}"#)
            }
            (Fate::RefusedLoudly | Fate::Forbidden, Way::Socket) => (0, r#"{"error":"Taken"}"#),
            (Fate::RefusedLoudly, _) => (422, r#"{"message":"Taken"}"#),
            (Fate::RefusedQuietly, _) => (200, r#"{"ok":false}"#),
            (Fate::Forbidden, _) => (403, "No"),
            (Fate::CutOff | Fate::NeverAnswered, _) | (_, Way::Socket) => (0, ""),
            (Fate::Crashed { .. }, _) => (500, "Sorry"),
            (Fate::SignedOut, _) => (200, "<form>"),
        };
        let mut reply = json!({ "bodies": [body] });
        write["revision"] = 3.into();
        if body.is_empty() {
            (write["state"], reply) = ("failed".into(), Value::Null);
        } else if way != Way::Socket {
            (write["state"], write["status"]) = ("answered".into(), status.into());
        }
        if body == "<form>" {
            write["redirectedTo"] = format!("{SITE}/login").into();
            (reply["type"], reply["shown"]) = ("text/html".into(), json!({ "asksForPassword": true }));
        }
        self.tell(json!({ "write": write, "reply": reply }));
    }

    fn parts(&self) -> usize {
        if matches!(self.case.way, Way::Several(_)) { 2 } else { 1 }
    }
}

fn recorded(case: Case) -> Recipe {
    let scene = Scene::play(Case { fate: Fate::Fine, setting: Setting::Allow, ..case }, "First");
    let step = |tool: &str, params: Value, began| RecordedStep {
        tool: tool.into(),
        params: params.as_object().unwrap().clone(),
        began,
        ..RecordedStep::default()
    };
    let mut steps = vec![step("browser_type", json!({ "selector": "input", "text": "First" }), TYPED_AT)];
    steps.extend(
        (case.way != Way::Autosave).then(|| step("browser_click", json!({ "text": "Save" }), PRESSED_AT)),
    );
    let recording =
        Recording { start: Some(SITE.into()), steps, writes: scene.writes(), ..Recording::default() };
    save::recipe(&recording, "add", Author::Agent, &[("name".into(), "First".into())]).unwrap()
}

/// What the row is called if its writes stay as they are.
fn status(recipe: &Recipe, writes: &[Write]) -> Status {
    let values = [("name".into(), "Second".into())].into();
    match evidence::standing(recipe, &recipe.steps.last().unwrap().expect, &values, writes) {
        Standing::Met => recipe.status_when_passed(&[]),
        _ if evidence::may_have_stored(recipe, &values, writes) => Status::Unknown,
        _ => Status::Failed,
    }
}

#[test]
fn a_rows_status_agrees_with_the_server_at_every_point() {
    for case in cases() {
        let (recipe, mut scene) = (recorded(case), Scene::play(case, "Second"));
        scene.pause();
        for (writes, stored) in &scene.points {
            match status(&recipe, writes) {
                Status::Done => assert_eq!(*stored, scene.parts(), "false done: {case:?}"),
                // Only a failed row runs again, so this also keeps a row from being stored twice.
                Status::Failed => assert_eq!(*stored, 0, "false failed: {case:?}"),
                Status::Unknown => {}
            }
        }
        let may_store = matches!(case.setting, Setting::Allow | Setting::Ask { says_yes: true });
        assert!(may_store || scene.stored == 0, "stored unasked: {case:?}");
        assert!(scene.questions <= 1, "asked twice: {case:?}");
    }
}

#[test]
fn a_good_save_is_done_and_a_plain_refusal_is_failed() {
    for case in cases().into_iter().filter(|case| case.way != Way::Worker) {
        let wanted = match (case.fate, case.way) {
            _ if matches!(case.setting, Setting::Never | Setting::Ask { says_yes: false }) => Status::Failed,
            (Fate::Fine | Fate::Slow, _) => Status::Done,
            (_, Way::Several(_)) | (Fate::RefusedQuietly, Way::Link) => Status::Unknown,
            (Fate::RefusedLoudly | Fate::RefusedQuietly | Fate::Forbidden, _) => Status::Failed,
            _ => Status::Unknown,
        };
        assert_eq!(status(&recorded(case), &Scene::play(case, "Second").writes()), wanted, "{case:?}");
    }
}

#[test]
fn a_calls_result_agrees_with_the_server() {
    // A link's page that answers 200 is told from a good one only by a recording, and an autosave outlives its call.
    let is_for_a_call =
        |case: &Case| (case.way, case.fate) != (Way::Link, Fate::RefusedQuietly) && case.way != Way::Autosave;
    for case in cases().into_iter().filter(is_for_a_call) {
        let (scene, mut effects) = (Scene::play(case, "Second"), Effects::default());
        effects.account_for(&scene.writes(), true);
        let is_refused = scene.ledger.refusal(0.0).is_some() || !effects.rejected.is_empty();
        if !effects.unverified {
            assert_eq!(scene.stored, if is_refused { 0 } else { scene.parts() }, "{case:?}");
        }
        let went_well = scene.stored > 0 && matches!(case.fate, Fate::Fine | Fate::Slow);
        assert!(!went_well || case.way == Way::Worker || effects == Effects::default(), "{case:?}");
    }
}
