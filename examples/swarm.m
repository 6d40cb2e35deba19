% A particle swarm, in the language that Octave and MATLAB share. The lines marked "client" are the ones to copy.
%
%   evolvebench compare 'exec:octave-cli --quiet examples/swarm.m' de --problem bbob:3

while true
    try                                                                  % client: wait for a run
        numbers = sscanf(strrep(input('', 's'), 'run', ''), '%f')';      % client: input() also flushes the output
    catch                                                                % client
        break                                                            % client: the input has ended
    end                                                                  % client
    dim = numbers(1); budget = numbers(2); rng(numbers(3));              % client
    low = numbers(4:3 + dim); high = numbers(4 + dim:end);               % client

    x = low + rand(20, dim) .* (high - low);
    velocity = zeros(20, dim); own = x; own_values = inf(20, 1);
    while budget > 0
        count = min(20, budget); budget = budget - count; values = inf(20, 1);

        fprintf('batch %d\n', count);                                    % client: evaluate the rows of x
        fprintf([repmat('%.17g ', 1, dim) '\n'], x(1:count, :)');        % client
        for i = 1:count                                                  % client
            answer = input('', 's');                                     % client
            if strcmp(answer, 'stop'), budget = 0; break, end            % client
            values(i) = str2double(answer);                              % client
        end                                                              % client

        better = values < own_values;
        own(better, :) = x(better, :); own_values(better) = values(better);
        [~, best] = min(own_values);
        velocity = 0.6 * velocity + 1.5 * (rand(20, dim) .* (own - x) + rand(20, dim) .* (own(best, :) - x));
        x = min(max(x + velocity, low), high);
    end
    fprintf('done\n');                                                   % client
end
