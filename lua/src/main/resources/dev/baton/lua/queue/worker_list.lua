-- Lists a page of a queue's workers.
--
-- KEYS   the directory of workers
-- ARGV   the id that the page comes after, or ''; the most workers
-- Reply  the next page's cursor or '', the count; then for each: its id, and the text that queue/heartbeat has stored
-- @include include/directory
-- @include include/envelope
-- @include include/values
local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local page, cursor = directory_page(open_directory(KEYS, 1, now), ARGV[4], ARGV[5] + 0)
local reply = {OK, now, cursor, #page}
for _, worker in ipairs(page) do
  append(reply, worker.name, worker.text)
end
return reply
