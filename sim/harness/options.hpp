// The harness's arguments: name=value pairs from kemsoc.sim.runner.
#pragma once

#include <cstdint>
#include <map>
#include <string>

class Options {
  public:
    Options(int count, char **arguments) {
        for (int i = 1; i < count; i++) {
            const std::string argument = arguments[i];
            const size_t equals = argument.find('=');
            values_[argument.substr(0, equals)] = argument.substr(equals + 1);
        }
    }

    bool has(const std::string &name) const { return values_.count(name) != 0; }
    const std::string &text(const std::string &name) const { return values_.at(name); }
    uint64_t number(const std::string &name) const { return std::stoull(text(name)); }

  private:
    std::map<std::string, std::string> values_;
};
