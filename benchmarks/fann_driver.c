/* One whole run in FANN, so that no Python call is counted against it. */
#include <doublefann.h>
#include <string.h>

/* `weights` are the first weights: layer by layer, unit by unit, each unit's bias last.
   errors[epoch] gets half the mean squared error, measured after that epoch. A batch `algorithm`
   gives the mean squared error before the epoch instead, which costs it no second pass. */
void train(unsigned layers, unsigned *sizes, double *weights, unsigned rows, double *x, double *t,
           int algorithm, float alpha, float momentum, unsigned epochs, double *errors) {
    struct fann *net = fann_create_standard_array(layers, sizes);
    struct fann_train_data *data = fann_create_train(rows, sizes[0], sizes[layers - 1]);
    memcpy(data->input[0], x, sizeof(double) * rows * data->num_input);
    memcpy(data->output[0], t, sizeof(double) * rows * data->num_output);
    memcpy(net->weights, weights, sizeof(double) * net->total_connections);
    fann_set_training_algorithm(net, algorithm);
    fann_set_train_error_function(net, FANN_ERRORFUNC_LINEAR);
    /* At the default steepness of 0.5 this is 1 / (1 + e^-x). */
    fann_set_activation_function_hidden(net, FANN_SIGMOID);
    fann_set_activation_function_output(net, FANN_SIGMOID);
    fann_set_learning_rate(net, alpha);
    fann_set_learning_momentum(net, momentum);

    for (unsigned epoch = 0; epoch < epochs; epoch++) {
        errors[epoch] = fann_train_epoch(net, data);
        if (algorithm == FANN_TRAIN_INCREMENTAL) errors[epoch] = fann_test_data(net, data) / 2;
    }
    fann_destroy_train(data);
    fann_destroy(net);
}
