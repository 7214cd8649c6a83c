-- A subject's unsettled reservations: a sorted set of their records, by when each can no longer be settled.
--
-- A record is an id, and then for each limit the permits that were charged and the limit's `mark`, with spaces between.
-- The caller keeps the record too, and names the reservation by it.
-- @include include/values

local MOST_LAPSED_REMOVED = 250

local function format_reservation(id, limits, amounts)
  local fields = {id}
  for index = 1, #limits do
    append(fields, digits(amounts[index]), digits(limits[index].mark))
  end
  return table.concat(fields, ' ')
end

-- Returns a list of what each limit was charged, and a list of their marks.
local function parse_reservation(record)
  local amounts, marks = {}, {}
  for amount, mark in string.gmatch(record, ' (%d+) (%d+)') do
    append(amounts, amount + 0)
    append(marks, mark + 0)
  end
  return amounts, marks
end

-- Adds reservations, given as ZADD takes them, of which the last to lapse does so at `latest`.
local function add_reservations(key, times_and_records, latest, now)
  redis.call('ZADD', key, unpack(times_and_records))
  local lapsed = redis.call('ZRANGEBYSCORE', key, '-inf', digits(now), 'LIMIT', '0', digits(MOST_LAPSED_REMOVED))
  if lapsed[1] then
    redis.call('ZREM', key, unpack(lapsed))
  end
  if now + redis.call('PTTL', key) * 1000 < latest then
    expire_at(key, latest)
  end
end

local function is_unsettled(key, record, now)
  return (redis.call('ZSCORE', key, record) or 0) + 0 > now
end

local function remove_reservation(key, record)
  redis.call('ZREM', key, record)
end
