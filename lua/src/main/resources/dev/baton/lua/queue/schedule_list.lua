-- Lists a page of a queue's schedules.
--
-- KEYS   the directory of schedules, the directory of declarers
-- ARGV   the name that the page comes after, or ''; the most schedules
-- Reply  the next page's cursor or '', the count; then for each: its name, its next and last tick or 0, 1 if it has a
--        declarer or 0, when one was last heard, its settings
-- @include include/directory
-- @include include/envelope
-- @include include/values
-- @include queue/include/schedules
local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local schedules, declarers = open_directory(KEYS, 1, now), open_directory(KEYS, 1 + DIRECTORY_KEYS, now)
local page, cursor = directory_page(schedules, ARGV[4], ARGV[5] + 0)
local reply = {OK, now, cursor, #page}
for _, found in ipairs(page) do
  local entry = parse_schedule(found.text)
  local is_declared = entry.heard + DECLARER_LIFETIME > schedules.millis and declared_rank(declarers, entry.fingerprint)
  append(reply, found.name, entry.next, entry.last)
  append(reply, is_declared and 1 or 0, entry.heard, entry.settings)
end
return reply
