std = "lua54"
max_line_length = 120
self = false

-- The stubs in tools/types declare the globals of the script API.
globals, read_globals = {}, {}
for line in io.popen("cat tools/types/*.lua"):lines() do
  read_globals[#read_globals + 1] = line:match "^function ([%w_]+)%("
  globals[#globals + 1] = line:match "^([%w_]+) = "
end

-- Stubs define globals (warnings 1xx) and leave their parameters unused (warnings 2xx).
files["tools/types"] = { ignore = { "1..", "2.." } }
