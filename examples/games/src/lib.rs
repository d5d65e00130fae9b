//! Runs a game in a terminal, or lets it play itself where there is none.

use std::error::Error;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::style::{Color, Colors, Print, ResetColor, SetColors};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use sweep2d::{Clock, QueryFilter, World};

/// What the player asks for in one step.
#[derive(Clone, Copy, Default)]
pub struct Input {
    /// From -1 for left to 1 for right.
    pub steer: f32,
    /// Whether the space bar or the up arrow was pressed.
    pub action: bool,
    /// From -1 for `s` to 1 for `w`, for a moment after each press.
    pub raise: f32,
    /// Whether `g` was pressed.
    pub hook: bool,
}

/// A game whose shapes hold their colours, as `0xRRGGBB`, in their user data.
pub trait Game: AsMut<World> {
    /// A line of help on the keys.
    const HELP: &str;

    /// The lower left corner of what is shown, and its width and height.
    fn view(&self) -> sweep2d::Result<([f64; 2], [f64; 2])>;
    /// Takes one step.
    fn step(&mut self, input: Input) -> sweep2d::Result<()>;
    /// The input that a competent player would give now.
    fn autopilot(&self) -> sweep2d::Result<Input>;
    /// The score, as a line of text.
    fn status(&self) -> String;
    /// Whether the game is won or lost.
    fn is_over(&self) -> bool;
}

/// Plays until the game ends or the player quits, and prints the score.
pub fn run(mut game: impl Game) -> Result<(), Box<dyn Error>> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        play(&mut game)?;
    } else {
        play_itself(&mut game)?;
    }
    println!("{}", game.status());
    Ok(())
}

/// Lets the autopilot play, for at most ten minutes of the game's time.
pub fn play_itself(game: &mut impl Game) -> sweep2d::Result<()> {
    while !game.is_over() && game.as_mut().step_count() < 10 * 60 * 60 {
        game.step(game.autopilot()?)?;
    }
    Ok(())
}

fn play<G: Game>(game: &mut G) -> Result<(), Box<dyn Error>> {
    let _screen = Screen::open()?;
    let mut clock = Clock::new();
    let mut input = Input::default();
    let mut last = Instant::now();
    while !game.is_over() && read_keys(&mut input)? {
        let elapsed = last.elapsed();
        last += elapsed;
        clock.try_advance(game, elapsed, |game| {
            game.step(input)?;
            input = Input { steer: input.steer, raise: faded(input.raise), ..Input::default() };
            Ok::<(), sweep2d::Error>(())
        })?;
        draw(game)?;
    }
    Ok(())
}

/// Takes a press towards zero, which it reaches in a sixth of a second.
fn faded(value: f32) -> f32 {
    value - value.clamp(-0.1, 0.1)
}

/// Waits a frame for keys, and returns whether to go on. Terminals do not report releases, so steering lasts until
/// another key changes it.
fn read_keys(input: &mut Input) -> io::Result<bool> {
    let end = Instant::now() + Duration::from_millis(16);
    while event::poll(end.saturating_duration_since(Instant::now()))? {
        let Event::Key(key) = event::read()? else { continue };
        match key.code {
            _ if key.is_release() => {}
            KeyCode::Left => input.steer = -1.0,
            KeyCode::Right => input.steer = 1.0,
            KeyCode::Down => input.steer = 0.0,
            KeyCode::Up | KeyCode::Char(' ') => input.action = true,
            KeyCode::Char('w') => input.raise = 1.0,
            KeyCode::Char('s') => input.raise = -1.0,
            KeyCode::Char('g') => input.hook = true,
            KeyCode::Esc | KeyCode::Char('q') => return Ok(false),
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => return Ok(false),
            _ => {}
        }
    }
    Ok(true)
}

/// Draws two square pixels a character, each in the colour of the shape at its centre.
fn draw<G: Game>(game: &mut G) -> Result<(), Box<dyn Error>> {
    let ([left, bottom], [width, height]) = game.view()?;
    let status = game.status();
    let (columns, rows) = terminal::size()?;
    let scale = f64::min(f64::from(columns) / width, 2.0 * f64::from(rows.saturating_sub(1)) / height);
    let world = game.as_mut();
    let pixel = |x: u16, y: u16| -> sweep2d::Result<Color> {
        let point = [left + (f64::from(x) + 0.5) / scale, bottom + height - (f64::from(y) + 0.5) / scale];
        let shapes = world.overlap_point(point, QueryFilter::new().sensors(true))?;
        let [.., r, g, b] = shapes.last().map_or(0x10141c, |shape| shape.user_data).to_be_bytes();
        Ok(Color::Rgb { r, g, b })
    };
    let mut frame = Vec::new();
    let lines = (height * scale / 2.0).round() as u16;
    for line in 0..lines {
        queue!(frame, cursor::MoveTo(0, line))?;
        let mut last_colors = None;
        for x in 0..(width * scale) as u16 {
            let colors = Colors::new(pixel(x, 2 * line)?, pixel(x, 2 * line + 1)?);
            if last_colors.replace(colors) != Some(colors) {
                queue!(frame, SetColors(colors))?;
            }
            queue!(frame, Print('▀'))?;
        }
        queue!(frame, ResetColor)?;
    }
    let caption: String = format!("{status} | {}, q quits", G::HELP).chars().take(columns.into()).collect();
    queue!(frame, cursor::MoveTo(0, lines), Clear(ClearType::FromCursorDown), Print(caption))?;
    io::stdout().write_all(&frame)?;
    Ok(io::stdout().flush()?)
}

/// Puts the terminal in raw mode on the alternate screen, and restores it when dropped, however the game ends.
struct Screen;

impl Screen {
    fn open() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self;
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), ResetColor, cursor::Show, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}
