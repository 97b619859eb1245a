//! Messages that show for a few seconds above the status bar.

use egui::{Align2, Area, Context, Id, Label, Margin, Order, RichText, Sense, vec2};

use crate::look::{self, Palette};

const MOST: usize = 3;
const WIDEST: f32 = 520.0;
/// How long a message stays, in seconds: this, and the time that it takes to read.
const GLANCE: f64 = 2.5;
const LETTERS_A_SECOND: f64 = 16.0;

#[derive(Default)]
pub(crate) struct Toasts(Vec<Toast>);

struct Toast {
    message: String,
    /// Set when it is first drawn.
    until: Option<f64>,
}

impl Toasts {
    pub fn push(&mut self, message: String) {
        self.0.retain(|toast| toast.message != message);
        self.0.drain(..self.0.len().saturating_sub(MOST - 1));
        self.0.push(Toast { message, until: None });
    }

    pub fn show(&mut self, ctx: &Context) {
        let (now, mut above) = (ctx.input(|input| input.time), 44.0);
        self.0.retain(|toast| toast.until.is_none_or(|until| now < until));
        for toast in self.0.iter_mut().rev() {
            let stay = GLANCE + toast.message.len() as f64 / LETTERS_A_SECOND;
            let until = toast.until.get_or_insert(now + stay);
            let area = Area::new(Id::unique(("toast", &toast.message))).order(Order::Tooltip);
            let shown = area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -above)).show(ctx, |ui| {
                let colors = Palette::of(ui);
                let frame = look::floating_frame(colors).fill(colors.ink).stroke((0.0, colors.ink));
                frame.inner_margin(Margin::symmetric(14, 9)).show(ui, |ui| {
                    ui.set_max_width(WIDEST);
                    let words = RichText::new(&toast.message).color(colors.paper);
                    let response = ui.add(Label::new(words).wrap().sense(Sense::CLICK));
                    let polite = egui::accesskit::Live::Polite;
                    ui.accesskit_node_builder(response.id, |node| node.set_live(polite));
                    response.clicked()
                })
            });
            if shown.inner.inner {
                *until = now;
            }
            above += shown.response.rect.height() + 8.0;
            ctx.request_repaint_after_secs((*until - now) as f32);
        }
    }
}
