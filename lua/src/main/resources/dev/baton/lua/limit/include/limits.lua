-- Reads a subject's limits. KEYS start with one for each, and ARGV go on with their number, and for each its algorithm,
-- amount, period and capacity. Then each calendar window has the next two of its boundaries.
--
-- An algorithm reads its key and returns the permits in use, and two functions. wait(lacking, charged) is the time
-- until `lacking` permits have come back, after this call has taken `charged`. charge(permits) writes, and gives
-- permits back if they are negative.
-- @include include/entries
-- @include limit/include/fixed_window
-- @include limit/include/sliding_window
-- @include limit/include/token_bucket
local limits = {}
local count = tonumber(take())
args_taken = args_taken + 4 * count
for i = 1, count do
  local algorithm, period, capacity = ARGV[4 * i + 1], tonumber(ARGV[4 * i + 3]), tonumber(ARGV[4 * i + 4])
  local used, wait, charge
  if algorithm == 'b' then
    used, wait, charge = token_bucket(KEYS[i], tonumber(ARGV[4 * i + 2]), period, capacity)
  elseif algorithm == 's' then
    used, wait, charge = sliding_window(KEYS[i], period)
  elseif algorithm == 'f' then
    used, wait, charge = fixed_window(KEYS[i], now + period)
  else
    local boundary, following = tonumber(take()), tonumber(take())
    used, wait, charge = fixed_window(KEYS[i], boundary > now and boundary or math.max(following, now + 1))
  end
  limits[i] = {used = used, free = capacity - used, wait = wait, charge = charge}
end
