-- Sends a client a message. An ACL may deny that, and the client then finds out when it polls.
local function hint(client, message)
  redis.pcall('PUBLISH', string.match(KEYS[1], '^([^{]*:)%a+:{') .. 'client:' .. client, message)
end
