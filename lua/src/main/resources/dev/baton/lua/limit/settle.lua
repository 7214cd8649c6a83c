-- Corrects what a reservation was charged, once. What it took too little is charged now, even past the limit. What it
-- took too much goes back only as far as that is still its own.
--
-- KEYS   the subject's, the reservations, the receipt
-- ARGV   the limits; the reservation's record; its actual permits of each limit
-- Reply  2 and the turns, if the usage is counted in the other place. Otherwise 1 if it settled, or 0
-- @include include/envelope
-- @include include/receipt
-- @include limit/include/arguments
-- @include limit/include/limits
-- @include limit/include/reservations
-- @include limit/include/sliding_window
-- @include limit/include/token_bucket
-- @include limit/include/turns

-- A debt stops growing here, so that doubles hold the usage exactly, and a sliding window's totals do not wrap.
local MOST_USED = 2e15

local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local limits, at = read_limits(KEYS, ARGV, now)
local reservations_key, record = KEYS[#KEYS - 1], ARGV[at]
if not is_unsettled(reservations_key, record, now) then
  return {OK, now, 0}
end

local turns = read_turns_if_elsewhere(KEYS, ARGV)
if turns then
  local moved = {OK, now, COUNTED_ELSEWHERE, unpack(turns)}
  save_receipt(moved)
  return moved
end

-- The removal comes first, so that permits can be given back when memory is full.
local reply = {OK, now, 1}
remove_reservation(reservations_key, record)
save_receipt(reply)
local amounts, marks = parse_reservation(record)
for index, limit in ipairs(limits) do
  local algorithm, amount, period = limit_settings(ARGV, index)
  local reserved, mark, actual = amounts[index], marks[index], ARGV[at + index] + 0
  local overrun, unused = math.min(actual - reserved, MOST_USED - limit.used), math.min(reserved - actual, limit.used)
  if overrun > 0 then
    limit.charge(overrun)
  elseif unused > 0 then
    if algorithm == TOKEN_BUCKET then
      give_back_to_bucket(limit, amount, period, reserved, mark, unused)
    elseif algorithm == SLIDING_WINDOW then
      give_back_to_sliding_window(KEYS[index], period, mark, unused, now)
    elseif limit.mark == mark then
      limit.charge(-unused)
    end
  end
end
return reply
