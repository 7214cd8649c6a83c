-- Charges each entry to all of a subject's limits, or to none.
--
-- KEYS   one for each limit
-- ARGV   the limits; then for each entry: its permits, or 0 to ask about one and take none
-- Reply  for each limit: the permits that were free before, and the time until all are back after the last entry;
--        then for each entry: 0 if it was allowed, or else its wait * 16 + the index, from 0, of the limit that says so
-- @include include/deadline
-- @include limit/include/limits
local tightest = math.huge
for index = 1, count do
  local free = limits[index].free
  tightest = free < tightest and free or tightest
  reply[2 * index + 1], reply[2 * index + 2] = free, 0
end

local charged, denials, shift = 0, {}, 2 + 2 * count - args_taken
for i = args_taken + 1, #ARGV do
  local permits = ARGV[i] + 0
  local wanted, verdict = charged + (permits > 0 and permits or 1), 0
  if wanted <= tightest then
    charged = charged + permits
  elseif denials[wanted] then
    verdict = denials[wanted]
  else
    for index, limit in ipairs(limits) do
      if wanted > limit.free then
        verdict = math.max(verdict, math.max(1, limit.wait(wanted - limit.free)) * 16 + index - 1)
      end
    end
    denials[wanted] = verdict
  end
  reply[i + shift] = verdict
end

for index = 1, count do
  local limit = limits[index]
  if limit.used + charged > 0 then
    reply[2 * index + 2] = limit.wait(limit.used + charged)
  end
  if charged > 0 then
    limit.charge(charged)
  end
end
return reply
