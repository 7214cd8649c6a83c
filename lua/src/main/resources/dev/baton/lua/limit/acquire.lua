-- Charges each entry to all of a subject's limits, or to none.
--
-- KEYS   one for each limit
-- ARGV   for each limit: its algorithm, amount and period; then for each entry: its permits
-- Reply  for each entry: the permits that remain, and how long to wait, which is 0 if it was allowed
--
-- An algorithm reads its key and returns the permits in use, and two functions. wait(lacking, charged) is the time
-- until `lacking` permits have come back, after this call has taken `charged`. charge(permits) writes.
-- @include include/deadline
-- @include limit/include/fixed_window
-- @include limit/include/sliding_window
-- @include limit/include/token_bucket

local algorithms = {f = fixed_window, s = sliding_window, b = token_bucket}
local limits, tightest = {}, math.huge
for i = 1, #KEYS do
  local amount = tonumber(ARGV[3 * i + 2])
  local used, wait, charge = algorithms[ARGV[3 * i + 1]](KEYS[i], amount, tonumber(ARGV[3 * i + 3]))
  limits[i] = {free = amount - used, wait = wait, charge = charge}
  tightest = math.min(tightest, amount - used)
end

local charged, waits, size = 0, {}, 2
for i = 3 * #KEYS + 4, #ARGV do
  local wanted, wait = charged + tonumber(ARGV[i]), 0
  if wanted <= tightest then
    charged = wanted
  elseif waits[wanted] then
    wait = waits[wanted]
  else
    for _, limit in ipairs(limits) do
      if wanted > limit.free then
        wait = math.max(wait, 1, limit.wait(wanted - limit.free, charged))
      end
    end
    waits[wanted] = wait
  end
  reply[size + 1], reply[size + 2], size = math.max(0, tightest - charged), wait, size + 2
end

if charged > 0 then
  for _, limit in ipairs(limits) do
    limit.charge(charged)
  end
end
return reply
