import gymnasium
import numpy as np
import pytest
import sweep2d.envs  # noqa: F401
from gymnasium.envs.box2d.lunar_lander import heuristic
from gymnasium.utils.env_checker import check_env

TASKS = [
    ("sweep2d/Lander-v0", "LunarLander-v3", {}),
    ("sweep2d/Lander-v0", "LunarLander-v3", {"continuous": True}),
    ("sweep2d/Walker-v0", "BipedalWalker-v3", {}),
]
each_task = pytest.mark.parametrize(("name", "original", "options"), TASKS)


@each_task
def test_it_passes_gymnasiums_checks_with_the_spaces_of_the_original(name, original, options):
    ours, theirs = gymnasium.make(name, render_mode="rgb_array", **options), gymnasium.make(original, **options)
    check_env(ours.unwrapped)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.spec.max_episode_steps == theirs.spec.max_episode_steps
    ours.reset()
    assert ours.render().shape == (400, 600, 3)


@pytest.mark.parametrize("continuous", [False, True])
def test_gymnasiums_heuristic_lands(continuous):
    env, returns = gymnasium.make("sweep2d/Lander-v0", continuous=continuous), np.zeros(200)
    for seed in range(200):
        (observation, _), ended = env.reset(seed=seed), False
        while not ended:
            observation, reward, terminated, truncated, _ = env.step(heuristic(env, observation))
            returns[seed] += reward
            ended = terminated or truncated
    assert returns.mean() > 200


@pytest.mark.parametrize("name", TASKS[0][:2])
def test_most_landings_end_in_time_though_the_agent_keeps_puffing(name):
    # An agent that explores does this, and learns to land only if it is paid for coming to rest.
    env, random, timeouts = gymnasium.make(name), np.random.default_rng(0), 0
    for seed in range(20):
        (observation, _), down, terminated, truncated = env.reset(seed=seed), False, False, False
        while not (terminated or truncated):
            down = down or observation[6:].all()
            action = random.choice(4, p=[0.9, 0.05, 0, 0.05]) if down else heuristic(env, observation)
            observation, _, terminated, truncated, _ = env.step(action)
        timeouts += truncated
    assert timeouts < 10


def test_a_wreck_that_lies_still_has_not_landed():
    env = gymnasium.make("sweep2d/Lander-v0")
    env.reset(seed=0)
    assert [env.step(0)[1] for _ in range(400)][-1] == -100


def first_steps(env, action, episodes=150, steps=20):
    """For each episode, the change in each observation and the return, under one action."""
    results = []
    for seed in range(episodes):
        first, _ = env.reset(seed=seed)
        observations, rewards, *_ = zip(*(env.step(action) for _ in range(steps)), strict=True)
        results.append([*(observations[-1] - first), sum(rewards)])
    return np.array(results)


@pytest.mark.parametrize("action", range(4))
def test_each_engine_does_to_our_lander_what_it_does_to_gymnasiums(action):
    ours, theirs = (first_steps(gymnasium.make(name), action) for name in TASKS[0][:2])
    # Two samples of one distribution have means within four standard errors. The 3% is for Box2D's first step, which
    # pulls the legs into place.
    standard_error = np.sqrt((ours.var(axis=0) + theirs.var(axis=0)) / len(ours))
    assert (
        np.abs(ours.mean(axis=0) - theirs.mean(axis=0))
        <= 4 * standard_error + 0.03 * np.abs(theirs).mean(axis=0) + 1e-3
    ).all()


@pytest.mark.parametrize("name", TASKS[2][:2])
@pytest.mark.parametrize(
    ("action", "limits"), [([1, 1, -1, 1], [1.1, 0.9, -0.8, 0.9]), ([-1, -1, 1, -1], [-0.8, -0.6, 1.1, -0.6])]
)
def test_in_both_walkers_full_torque_takes_each_joint_to_its_limit(name, action, limits):
    env = gymnasium.make(name)
    env.reset(seed=0)
    observation = [env.step(np.float32(action))[0] for _ in range(25)][-1]
    # Box2D stops a joint anywhere within 2 degrees of its limit, and ours is a stiff spring. This is under the 0.05
    # radians of a hip's reference angle.
    assert observation[[4, 6, 9, 11]] == pytest.approx(limits, abs=0.049)


def run(name, options, seed, steps=150, **more):
    env = gymnasium.make_vec(name, 40, **options, **more)
    env.action_space.seed(0)
    return env, [env.reset(seed=seed)[0], *(env.step(env.action_space.sample()) for _ in range(steps))]


@each_task
def test_a_vector_environment_follows_its_seed_and_starts_ended_episodes_again(name, original, options):
    env, [first, *steps] = run(name, options, seed=3, max_episode_steps=100)
    assert type(env).__module__.startswith("sweep2d")
    assert env.observation_space.contains(first)
    observations, rewards, terminated, truncated = (np.array([step[part] for step in steps]) for part in range(4))
    assert terminated.any()
    assert np.array_equal(truncated[99], ~terminated[:99].any(axis=0))
    restarted = (terminated | truncated)[:-1]
    assert not (rewards[1:][restarted].any() or terminated[1:][restarted].any())
    height = 1 if "Lander" in name else 14
    assert observations[1:][restarted][:, height] == pytest.approx(first[0, height])
    again = [run(name, options, seed, max_episode_steps=100, render_mode="rgb_array")[1][-1][0] for seed in (3, 4)]
    assert [np.array_equal(last, observations[-1]) for last in again] == [True, False]


def test_bad_actions_are_refused():
    env = gymnasium.make_vec("sweep2d/Lander-v0", 2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step([0, 0])
    env.reset()
    for actions in ([0, 4], [-1, 0], [0.5, 0], [np.nan, 0], [0]):
        with pytest.raises(ValueError, match="actions"):
            env.step(actions)
