//! Recording one game's searches, and scrubbing back through them.

use super::search_view::SearchView;
use crate::editor::common::ui::{self, Inbox};
use crate::motion::debug::protocol::{self, MESSAGE, News, Watch};
use godot::classes::node::AutoTranslateMode;
use godot::classes::{
    Button, EditorDebuggerSession, HSlider, Label, OptionButton, Tree, VBoxContainer,
};
use godot::prelude::*;
use mien_motion::inspect::Recording;

/// How often the game is asked for its characters, and how often a live view is redrawn.
const ASK_INTERVAL: f32 = 0.5;
const SHOW_INTERVAL: f32 = 0.1;

enum Event {
    Pick(i32),
    Record,
    Scrub(f32),
    Step(isize),
    Clear,
}

pub struct SessionTab {
    session: Gd<EditorDebuggerSession>,
    root: Gd<VBoxContainer>,
    picker: Gd<OptionButton>,
    record: Gd<Button>,
    scrubber: Gd<HSlider>,
    verdict: Gd<Label>,
    view: SearchView,
    uses: Gd<Tree>,
    inbox: Inbox<Event>,
    characters: Vec<(i64, String)>,
    chosen: Option<i64>,
    recording: Recording,
    /// None follows the newest search.
    place: Option<usize>,
    is_shown: bool,
    until_ask: f32,
    until_show: f32,
}

impl SessionTab {
    pub fn new(mut session: Gd<EditorDebuggerSession>) -> Self {
        let (mut root, inbox) = (VBoxContainer::new_alloc(), Inbox::default());
        root.set_name("Motion Matching");
        let tools = ui::row(&root);
        let mut picker = ui::sized(ui::drop_down(&tools, "Character"), 240.0, 0.0);
        picker.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        inbox.on_value(&picker, "item_selected", Event::Pick);
        let mut record = ui::sized(
            inbox.button(
                &tools,
                "Record",
                "Record this character's searches. The game plays on during a pause.",
                || Event::Record,
            ),
            80.0,
            0.0,
        );
        record.set_toggle_mode(true);
        inbox.button(&tools, "Clear", "Forget the recording.", || Event::Clear);
        inbox
            .button(&tools, "‹", "The switch before this.", || Event::Step(-1))
            .set_name("Earlier");
        let scrubber = ui::slider(&tools, "Searches", [0.0, 0.0], 1.0);
        inbox.on_value(&scrubber, "value_changed", Event::Scrub);
        inbox.button(&tools, "›", "The switch after this.", || Event::Step(1)).set_name("Later");
        let verdict = ui::line(&root, "Verdict");
        let mut panes = ui::grown(ui::row(&root));
        panes.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        let view = SearchView::new(&panes);
        let mut uses = ui::sized(
            ui::compact(ui::table(&panes, "Uses", &[("Clip", -80.0), ("Used", 52.0)])),
            150.0,
            0.0,
        );
        uses.set_stretch_ratio(0.1);
        session.add_session_tab(&root);
        Self {
            session,
            root,
            picker,
            record,
            scrubber,
            verdict,
            view,
            uses,
            inbox,
            characters: Vec::new(),
            chosen: None,
            recording: Recording::default(),
            place: None,
            is_shown: false,
            until_ask: 0.0,
            until_show: 0.0,
        }
    }

    pub fn remove(mut self) {
        if self.root.is_instance_valid() {
            self.session.remove_session_tab(&self.root);
        }
        if self.root.is_instance_valid() {
            self.root.free();
        }
    }

    pub fn receive(&mut self, news: News) {
        match news {
            News::Characters(characters) if characters != self.characters => {
                self.characters = characters
            }
            News::Legend(legend) if legend != self.recording.legend => {
                self.chosen = Some(legend.character);
                (self.recording, self.place) = (Recording::of(legend), None);
            }
            News::Search(search) if self.record.is_pressed() => {
                // A game that was started again has the same ids, and an earlier clock.
                if self.recording.searches.back().is_some_and(|last| last.time > search.time) {
                    self.clear();
                }
                let dropped = usize::from(self.recording.push(search));
                self.place = self.place.map(|place| place.saturating_sub(dropped));
                self.is_shown = false;
                return;
            }
            _ => return,
        }
        let chosen = self.characters.iter().position(|character| Some(character.0) == self.chosen);
        let names =
            self.characters.iter().map(|character| character.1.trim_start_matches("/root/"));
        ui::offer(&mut self.picker, names, chosen.or(Some(0)));
        self.is_shown = false;
    }

    fn clear(&mut self) {
        (self.recording, self.place) = (Recording::of(self.recording.legend.clone()), None);
    }

    fn shown_place(&self) -> usize {
        self.place.unwrap_or(self.recording.searches.len().saturating_sub(1))
    }

    pub fn update(&mut self, delta: f32) {
        if !self.root.is_instance_valid() {
            return;
        }
        let events = self.inbox.take();
        let has_input = !events.is_empty();
        events.into_iter().for_each(|event| self.act(event));
        let is_visible = self.root.is_visible_in_tree();
        (self.until_ask, self.until_show) = (self.until_ask - delta, self.until_show - delta);
        if (has_input || self.until_ask <= 0.0 && (is_visible || self.record.is_pressed()))
            && self.session.is_active()
        {
            self.until_ask = ASK_INTERVAL;
            let watch = Watch { is_recording: self.record.is_pressed(), character: self.chosen };
            self.session.send_message_ex(MESSAGE).data(&protocol::encode(&watch)).done();
        }
        if has_input || is_visible && !self.is_shown && self.until_show <= 0.0 {
            (self.is_shown, self.until_show) = (true, SHOW_INTERVAL);
            self.show();
        }
    }

    fn act(&mut self, event: Event) {
        let (searches, here) = (&self.recording.searches, self.shown_place());
        match event {
            Event::Pick(place) => {
                self.chosen = self.characters.get(place as usize).map(|character| character.0)
            }
            Event::Record if self.record.is_pressed() => self.place = None,
            Event::Record => {}
            Event::Scrub(place) => {
                self.place = Some(place as usize).filter(|place| place + 1 < searches.len())
            }
            Event::Step(way) => {
                let onward =
                    std::iter::successors(Some(here), |place| place.checked_add_signed(way))
                        .skip(1);
                let next = onward
                    .take_while(|place| *place < searches.len())
                    .find(|place| searches[*place].has_switched);
                self.place = next.or(self.place);
            }
            Event::Clear => self.clear(),
        }
    }

    fn show(&mut self) {
        let (recording, place) = (&self.recording, self.shown_place());
        let is_recording = self.record.is_pressed();
        self.record.set_text(if is_recording { "Pause" } else { "Record" });
        self.scrubber.set_block_signals(true);
        self.scrubber.set_max(recording.searches.len().saturating_sub(1) as f64);
        self.scrubber.set_value(place as f64);
        self.scrubber.set_block_signals(false);
        let verdict = self.view.show(recording, recording.searches.get(place));
        let idle = if is_recording {
            "Waiting for a running game to search."
        } else {
            "Run the game, pick a character and press Record."
        };
        let counted = verdict.map(|verdict| {
            format!("Search {} of {}, {verdict}", place + 1, recording.searches.len())
        });
        ui::say(&mut self.verdict, counted.as_deref().unwrap_or(idle));
        self.show_uses();
    }

    /// The least used come first.
    fn show_uses(&mut self) {
        let (uses, total) = (&self.recording.uses, self.recording.uses.iter().sum::<usize>());
        let mut order: Vec<usize> = (0..uses.len()).collect();
        order.sort_by_key(|&clip| uses[clip]);
        if self.uses.get_root().is_none_or(|root| root.get_child_count() != order.len() as i32) {
            self.uses.clear();
            (0..=order.len()).for_each(|_| drop(self.uses.create_item()));
        }
        let Some(root) = self.uses.get_root() else { return };
        for (mut item, clip) in root.get_children().iter_shared().zip(order) {
            let share = 100.0 * uses[clip] as f32 / total.max(1) as f32;
            let share = if share < 1.0 { "<1%".into() } else { format!("{share:.0}%") };
            item.set_text(0, self.recording.clip_name(clip));
            item.set_text(1, if uses[clip] == 0 { "never" } else { &share });
            item.set_custom_color(
                1,
                ui::color(if uses[clip] == 0 { "warning_color" } else { "font_color" }),
            );
        }
    }
}
