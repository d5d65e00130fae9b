// Times the swing of a pendulum under frames of uneven length, and compares it with 2 pi sqrt(L / g).

#include <sweep2d.h>

#include <cmath>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

using World = std::unique_ptr<sw2_world, decltype(&sw2_world_free)>;
using Clock = std::unique_ptr<sw2_clock, decltype(&sw2_clock_free)>;

constexpr double length = 2;
constexpr double swing = 0.05;

void check(sw2_status status) {
    if (status != SW2_OK) {
        throw std::runtime_error(sw2_last_error());
    }
}

sw2_body hang(sw2_world *world) {
    sw2_body pivot{};
    sw2_body_def def = sw2_body_def_default();
    def.kind = SW2_STATIC;
    check(sw2_add_body(world, &def, nullptr, 0, &pivot));

    sw2_body bob{};
    def.kind = SW2_DYNAMIC;
    def.position = {length * std::sin(swing), -length * std::cos(swing)};
    def.can_sleep = false;
    const sw2_shape_def disc = sw2_shape_circle(0.05F);
    check(sw2_add_body(world, &def, &disc, 1, &bob));

    const sw2_joint_def rod = sw2_joint_between(SW2_JOINT_DISTANCE, pivot, bob);
    check(sw2_add_joint(world, &rod, nullptr));
    return bob;
}

double measure_period() {
    const World world(sw2_world_new(), sw2_world_free);
    const sw2_body bob = hang(world.get());
    sw2_clock *made = nullptr;
    check(sw2_clock_new(nullptr, &made));
    const Clock clock(made, sw2_clock_free);

    std::vector<double> crossings;
    double time = 0;
    sw2_pose last{};
    for (int frame = 0; time < 30; frame++) {
        const double seconds = frame % 3 == 0 ? 0.011 : 0.004;
        time += seconds;
        check(sw2_clock_advance(clock.get(), world.get(), seconds, nullptr, nullptr, nullptr));
        sw2_pose drawn{};
        check(sw2_clock_read_poses(clock.get(), world.get(), &bob, 1, &drawn));
        if (last.position.x > 0 && drawn.position.x <= 0) {
            crossings.push_back(time);
        }
        last = drawn;
    }
    return (crossings.at(10) - crossings.at(0)) / 10;
}

} // namespace

int main() {
    try {
        const double period = measure_period();
        const double expected = 2 * std::acos(-1.0) * std::sqrt(length / 10);
        std::cout << "a swing takes " << period << " s, and should take " << expected << " s\n";
        return std::abs(period / expected - 1) < 0.002 ? 0 : 1;
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
