//! Two peers play one game through ggrs over a slow network, and end on one hash.

mod game;
mod network;

use std::cell::RefCell;
use std::error::Error;
use std::rc::Rc;
use std::time::Duration;

use game::{Game, Protocol, buttons};
use ggrs::{DesyncDetection, GgrsEvent, P2PSession, PlayerType, SessionBuilder, SessionState};
use network::{Network, Socket};

const FRAMES: i32 = 600;

/// How many frames a player's own input is delayed.
const INPUT_DELAY: i32 = 2;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn session(network: &Rc<RefCell<Network>>, own: usize, latency: u32) -> Outcome<P2PSession<Protocol>> {
    let builder = SessionBuilder::<Protocol>::new()
        .with_input_delay(INPUT_DELAY as usize)
        .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
        .with_disconnect_timeout(Duration::from_secs(3600))
        .add_player(PlayerType::Local, own)?
        .add_player(PlayerType::Remote(1 - own), 1 - own)?;
    Ok(builder.start_p2p_session(Socket { network: Rc::clone(network), address: own, latency })?)
}

/// Plays until both peers have confirmed all input up to [`FRAMES`].
fn play_online() -> Outcome<[Game; 2]> {
    let network = Rc::<RefCell<Network>>::default();
    let mut sessions = [session(&network, 0, 5)?, session(&network, 1, 7)?];
    let mut games = [Game::new()?, Game::new()?];
    while sessions.iter().any(|session| session.confirmed_frame() <= FRAMES) {
        network.borrow_mut().tick += 1;
        if network.borrow().tick > 100 * FRAMES as u32 {
            return Err("the peers have stalled".into());
        }
        let frames = sessions.each_ref().map(P2PSession::current_frame);
        for (player, (session, game)) in sessions.iter_mut().zip(&mut games).enumerate() {
            if session.current_state() == SessionState::Running {
                session.add_local_input(player, buttons(player, session.current_frame()))?;
                game.handle_requests(session.advance_frame()?)?;
            } else {
                session.poll_remote_clients();
            }
            for event in session.events() {
                if let GgrsEvent::DesyncDetected { frame, .. } = event {
                    return Err(format!("the peers disagree at frame {frame}").into());
                }
            }
        }
        // ggrs times its resends by the wall clock, so peers that wait for each other must let real time pass.
        if frames == sessions.each_ref().map(P2PSession::current_frame) {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    Ok(games)
}

fn main() -> Outcome<()> {
    for (peer, game) in play_online()?.iter().enumerate() {
        let hash = game.world.hash_at(FRAMES as u64).ok_or("the hash is not kept")?;
        println!("peer {peer}: hash {hash:016x} at frame {FRAMES}, after {} rollbacks", game.rollbacks);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same buttons with no network and no rollback.
    fn play_offline() -> Game {
        let mut game = Game::new().unwrap();
        for frame in -INPUT_DELAY..FRAMES - INPUT_DELAY {
            game.advance([0, 1].map(|player| if frame < 0 { 0 } else { buttons(player, frame) })).unwrap();
        }
        game
    }

    #[test]
    fn the_game_throws_stones_and_breaks_tiles() {
        let count = |game: &Game, kind| game.world.bodies().filter(|body| body.kind() == kind).count();
        let (before, after) = (Game::new().unwrap(), play_offline());
        assert!(count(&after, sweep2d::BodyKind::Dynamic) > 50);
        assert!(count(&after, sweep2d::BodyKind::Static) < count(&before, sweep2d::BodyKind::Static));
    }

    #[test]
    fn peers_that_roll_back_end_on_the_hash_of_a_game_that_never_does() {
        let expected = play_offline().world.hash_at(FRAMES as u64).unwrap();
        for game in play_online().unwrap() {
            assert!(game.rollbacks > 20, "{}", game.rollbacks);
            assert_eq!(game.world.check_hash(FRAMES as u64, expected), sweep2d::Verdict::Match);
        }
    }

    #[test]
    fn the_sync_test_of_ggrs_finds_no_mismatch() {
        let builder = SessionBuilder::<Protocol>::new().with_check_distance(7).with_input_delay(INPUT_DELAY as usize);
        let mut session = builder.start_synctest_session().unwrap();
        let mut game = Game::new().unwrap();
        for frame in 0..FRAMES {
            (0..2).for_each(|player| session.add_local_input(player, buttons(player, frame)).unwrap());
            game.handle_requests(session.advance_frame().unwrap()).unwrap();
        }
        assert!(game.rollbacks > 500);
        assert_eq!(game.world.difference(&play_offline().world), None);
    }
}
