-- What a latch stores about a participant, and about a client that waits: "time count process". The count is the one
-- that opens the latch, as that party has it. Version 0.1 stores an empty text for a participant, and reads none.
-- @include include/values
local function format_party(now, opens_at, process)
  return digits(now) .. ' ' .. digits(opens_at) .. ' ' .. process
end

-- Adds a party's name, time, count and process to a reply. What is not stored is 0 or empty.
local function append_party(reply, name, stored)
  local time, opens_at, process = string.match(stored or '', '^(%d+) (%d+) (.*)$')
  append(reply, name, (time or 0) + 0)
  append(reply, (opens_at or 0) + 0, process or '')
end
