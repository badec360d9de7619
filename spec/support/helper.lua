-- Busted's own launcher may start an older Lua; scripts/test.sh runs it with lua5.4.
assert(_VERSION == "Lua 5.4", "run the specs with Lua 5.4: make test")
