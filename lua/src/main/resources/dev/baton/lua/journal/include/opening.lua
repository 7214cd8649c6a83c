-- The scan that gives each row which is older than the journal its opening entry. HSCAN finds every row that exists
-- from its start to its end. A row that is removed in between gets its opening entry from that change.
-- @include journal/include/journal
local OPENED_PER_CALL = '200'

local function continue_opening(journal, rows_key)
  local page = redis.call('HSCAN', rows_key, journal.scan, 'COUNT', OPENED_PER_CALL)
  local rows = page[2]
  for i = 1, #rows, 2 do
    add_opening_entry(journal, rows[i], rows[i + 1])
  end
  journal.scan = page[1] == '0' and SCAN_FINISHED or page[1]
end
