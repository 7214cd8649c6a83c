-- Ends the script if the call is late (status 1), or is stamped in this server's future (status 2), where its deadline
-- would be later than the caller thinks.
-- @include include/envelope

if now >= tonumber(ARGV[2]) then
  return {1, now}
elseif now + 50000 < tonumber(ARGV[1]) then
  return {2, now}
end
