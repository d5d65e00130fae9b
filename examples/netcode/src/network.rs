//! A slow network in memory. A real game gives ggrs a UDP or WebRTC socket instead.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use ggrs::{Message, NonBlockingSocket};

/// The messages on their way to each of two peers, each with the tick at which it arrives.
#[derive(Default)]
pub struct Network {
    pub tick: u32,
    queues: [VecDeque<(u32, Message)>; 2],
}

pub struct Socket {
    pub network: Rc<RefCell<Network>>,
    pub address: usize,
    /// How many ticks a message from this socket takes to arrive.
    pub latency: u32,
}

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        let Network { tick, queues } = &mut *self.network.borrow_mut();
        queues[to].push_back((*tick + self.latency, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let Network { tick, queues } = &mut *self.network.borrow_mut();
        let arrived = std::iter::from_fn(|| queues[self.address].pop_front_if(|(due, _)| due <= tick));
        arrived.map(|(_, message)| (1 - self.address, message)).collect()
    }
}
