-- Lists what limit/publish has recorded.
--
-- KEYS   the directory of definitions
-- ARGV   the most to list
-- Reply  their number; then for each: the definition, and when it was last used, in ms
-- @runs-while-migrating
-- @include include/directory
-- @include include/envelope
-- @include include/values
local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local page = directory_page(open_directory(KEYS, 1, now), '', ARGV[FIRST_ARGUMENT] + 0)
local reply = {OK, now, #page}
for _, entry in ipairs(page) do
  append(reply, entry.name, entry.text + 0)
end
return reply
