// Drives the Cfu module with a list of instructions. engine_bench.py is the other side.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <vector>

#include "bench_ram.hpp"
#include "engine.hpp"

namespace {

// Function ids beyond the real ones.
constexpr uint32_t RESET = 1024, IDLE = 1025;
// With this bit, an instruction is issued again until it returns something other than 0.
constexpr uint32_t REPEATED = 2048;
constexpr uint64_t LONGEST_WAIT = 3000000;

struct Request {
    uint32_t function_id, rs1, rs2;
};

struct Answer {
    uint64_t result, cycle;
};

} // namespace

int main(int count, char **arguments) {
    std::vector<Request> requests;
    std::vector<Answer> answers;
    FILE *in = std::fopen("requests.bin", "rb");
    for (Request request; std::fread(&request, sizeof request, 1, in) == 1;) {
        requests.push_back(request);
    }
    // With a seed, both handshakes stall at random.
    const unsigned seed = std::atoi(arguments[2]);
    std::minstd_rand random(seed);
    const auto willing = [&] { return seed == 0 || random() % 3 != 0; };

    Engine &top = load_engine(arguments[1]);
    top.may_skip = false;
    BenchRam ram;
    uint64_t cycle = 0, last_progress = 0;
    size_t next = 0, unanswered = 0;
    const auto tick = [&](bool offers) {
        top.cmd_valid = offers;
        top.rsp_ready = willing();
        ram.serve(top, willing());
        if (top.rsp_valid && top.rsp_ready && !top.reset) {
            answers.push_back({top.rsp_payload_outputs_0, cycle});
            if (unanswered-- == 0) {
                std::puts("fault: an answer with no command");
            }
            last_progress = cycle;
        }
        const bool was_ready = top.edge();
        if (!offers && !was_ready) {
            std::puts("fault: cmd_ready is low with no command");
        }
        cycle++;
        return offers && was_ready;
    };
    const auto reset = [&] {
        top.reset = 1;
        tick(false);
        top.reset = 0;
    };

    reset();
    bool offering = false;
    while (next < requests.size() || unanswered != 0) {
        if (cycle - last_progress > LONGEST_WAIT) {
            std::printf("fault: instruction %zu hangs\n", next - unanswered);
            return 0;
        }
        if (unanswered == 0 && next < requests.size() && requests[next].function_id & REPEATED) {
            top.cmd_payload_function_id = requests[next].function_id ^ REPEATED;
            for (const uint64_t start = cycle;; answers.pop_back()) {
                for (tick(true), unanswered++; unanswered != 0 && cycle - start < LONGEST_WAIT;) {
                    tick(false);
                }
                if (cycle - start >= LONGEST_WAIT) {
                    std::printf("fault: the loop on instruction %zu does not end\n", next);
                    return 0;
                }
                if (answers.back().result != 0) {
                    break;
                }
            }
            next++;
            continue;
        }
        const bool is_real = next < requests.size() && requests[next].function_id < RESET;
        if (is_real) {
            top.cmd_payload_function_id = requests[next].function_id;
            top.cmd_payload_inputs_0 = requests[next].rs1;
            top.cmd_payload_inputs_1 = requests[next].rs2;
            offering = offering || willing();
        }
        if (is_real || unanswered != 0) {
            if (tick(offering)) {
                next++, unanswered++, offering = false;
            }
            continue;
        }
        for (uint32_t i = 0; i < requests[next].rs1; i++) {
            tick(false);
        }
        if (requests[next++].function_id != IDLE) {
            reset();
        }
        answers.push_back({0, last_progress = cycle});
    }
    std::ofstream("answers.bin", std::ios::binary)
        .write(reinterpret_cast<const char *>(answers.data()), answers.size() * sizeof(Answer));
    std::ofstream("state.txt") << (count > 3 ? top.state() : "");
    ram.save();
}
