std = "lua54"
max_line_length = 120

files["spec"] = { std = "+busted" }
files["**/*_spec.lua"] = { std = "+busted" }
files["**/*.scenario.lua"] = { read_globals = { "scenario", "defaults" } }

-- Annotations declare functions without bodies, and each must stand on one line.
files["src/module/types"] = { max_line_length = false, unused = false, ignore = { "241" } }
files["src/module/types/moongrid_scenario.lua"] = { globals = { "scenario", "defaults" } }
